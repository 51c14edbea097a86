"""The phrases by which a pull request closes, reverts, supersedes, follows or depends on another item.

`claims` reads them from one whole item, while it is summarised. `index` later checks each claim against the
other items.
"""

from pullbook.analyse.backports.recognising import BACKPORT_PHRASES, backport_guesses
from pullbook.analyse.relations.phrases import SHA, Claim, Phrase, Place, claims_in
from pullbook.model.items import Item
from pullbook.text import titles
from pullbook.text.references import ITEMS, ONE_ITEM

_PHRASES = (
    Phrase(
        kind="closes",
        places=(Place.DESCRIPTION, Place.COMMIT),
        example="Fixes #12",  # GitHub does not act on "fixes PR #12"
        pattern=rf"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?!PRs? |pull requests? ){ONE_ITEM}",
    ),
    *BACKPORT_PHRASES,
    Phrase(
        kind="reverts",
        places=(Place.TITLE, Place.DESCRIPTION),
        example="Reverts owner/repo#12",  # but not "We could revert #12"
        pattern=rf"(?:^|\bthis (?:PR |pull request )?)reverts?:? {ITEMS}",
    ),
    Phrase(
        kind="reverts",
        places=(Place.DESCRIPTION, Place.COMMIT),
        example="This reverts commit 1a2b3c4",
        pattern=rf"\bthis reverts (?:commit )?{SHA}",
    ),
    Phrase(
        kind="supersedes",
        places=(Place.TITLE, Place.DESCRIPTION),
        example="Supersedes #12",
        pattern=rf"\b(?:super[sc]ed(?:es|ing)|replaces|obsoletes|revives|replacement (?:for|of)"
        rf"|(?:revival|rebase|rebased version|continuation|resubmission) of):? {ITEMS}",
    ),
    Phrase(
        kind="superseded_by",
        places=(Place.DESCRIPTION, Place.COMMENT),
        example="Closing in favour of #12",
        pattern=r"(?:^|[.!] |\b(?:this (?:PR )?(?:is|was|has been)"
        r"|clos(?:e|ed|ing)(?: this)?(?: PR| one)?,?(?: as)?) )"
        rf"(?:now )?(?:(?:super[sc]eded|replaced|obsoleted) by|in favou?r of):? {ONE_ITEM}(?![^.\n]*\?)",
    ),
    Phrase(
        kind="follows",
        places=(Place.TITLE, Place.DESCRIPTION),
        example="Follow-up to #12",
        pattern=rf"\bfollow(?:s|ing)?[ -]?ups?(?: PR)?(?: (?:to|of|for|on|from))?:? {ITEMS}",
    ),
    Phrase(
        kind="depends_on",
        places=(Place.TITLE, Place.DESCRIPTION),
        example="Depends on #12",
        pattern=rf"\b(?:depends|dependent|based|builds|built|stacked) (?:up)?on(?: top of)?:? {ITEMS}",
    ),
)


def claims(item: Item) -> list[Claim]:
    if item.type != "pull":
        return []
    found = [
        Claim("closes", "GitHub links them", ref.repo, ref.number, title=ref.title, stated=True)
        for ref in item.closes or ()
    ]
    # A revert repeats the title and the branch name of what it takes back, and claims none of that.
    found += claims_in(titles.without_reverted_title(item.title or ""), Place.TITLE, item, _PHRASES)
    if not (item.head or "").startswith("revert-"):
        found += claims_in(item.head, Place.BRANCH, item, _PHRASES)
    found += claims_in(item.body, Place.DESCRIPTION, item, _PHRASES)
    for event in item.timeline:
        if event.kind == "committed":
            found += claims_in(event.message, Place.COMMIT, item, _PHRASES)
        elif event.kind == "commented" and item.state == "closed":
            found += claims_in(event.body, Place.COMMENT, item, _PHRASES)
    if item.base not in ("main", "master", item.default_branch or "main"):
        found += backport_guesses(item)
    if quoted := titles.reverted_title(titles.read_title(item.title or "", item.base).bare):
        found.append(Claim("reverts", "The title quotes the other's", item.repo, repeats=quoted))
    return found
