"""The formats that dumps come in, and what each can hold.

Later stages ask what a format can do, such as whether it keeps only links, and need not know its reader.
"""

from msgspec import Struct


class Format(Struct, frozen=True, omit_defaults=True):
    name: str  # only ever shown, never compared
    keeps_only_links: bool = False  # no prose, so any other format's account of an event is better
    is_raw_link_dump: bool = False  # not even a page's header or description to fall back on
    spreads_items_over_files: bool = False  # one file has a section of every item in its folder
    may_filter_events: bool = False  # its query can ask for some types of event only
    has_gh_field_list: bool = False  # what it lacks can be added to gh's --json list
    has_bare_commits: bool = False  # hashes alone, with no time and no place among the events
    never_cuts_silently: bool = False  # a list that shows no sign of being cut is whole, even without a count


LINK_DUMP = Format("link dump", keeps_only_links=True, is_raw_link_dump=True)
SAVED_PAGE = Format("saved page", never_cuts_silently=True)
SAVED_PAGE_LINKS = Format("saved page (links only)", keeps_only_links=True)
FETCHED = Format("pullbook fetch", never_cuts_silently=True)
GH = Format("gh", has_gh_field_list=True, never_cuts_silently=True)
GRAPHQL = Format("GraphQL", may_filter_events=True)
REST = Format("REST")
METADATA_BACKUP = Format("github-metadata-backup")
PYTHON_BACKUP = Format("python-github-backup")
IETF_ARCHIVE = Format("IETF archive")
PERCEVAL = Format("Perceval", has_bare_commits=True)
MIGRATION = Format("migration export", spreads_items_over_files=True)
