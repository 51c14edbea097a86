"""What became of a milestone's work: its release, and what shipped elsewhere."""

from pullbook.analyse.catalogue import MilestoneGroup, Repo
from pullbook.analyse.shipping.contents import contents_of_release
from pullbook.analyse.shipping.milestones import releases_of_milestones
from pullbook.model.record import Record
from pullbook.render import words
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import MoveLine, Shortlist
from pullbook.render.pages.overflow import Overflow
from pullbook.render.pages.shipment import ReleaseLink, release_link

_MOST_ELSEWHERE = 20


class MilestoneRelease(Record):
    release: ReleaseLink | None
    unplanned: int  # the release's pull requests that are not in the milestone
    elsewhere: Shortlist[MoveLine]


def milestone_release(
    context: Context, repo: Repo, group: MilestoneGroup, overflow: Overflow
) -> MilestoneRelease | None:
    shipped = context.findings.shipped.get(repo.name)
    if not shipped or not shipped.has_releases:
        return None
    own = releases_of_milestones([group], shipped.releases).get(group)
    elsewhere = []
    for item in group.items:
        if item.number not in shipped.landings:
            continue
        finals = [
            release for release in shipped.releases_of_pull(item.number) if release.is_final or release is own
        ]
        mention = context.mention(item.key, repo)
        if finals and own not in finals:
            elsewhere.append(
                MoveLine(mention, f"Shipped in {words.listed(each.tag for each in finals)}", finals[0].at)
            )
        elif own and not finals and not shipped.may_lack_releases:
            elsewhere.append(MoveLine(mention, "Not released yet", None))
    in_release = contents_of_release(shipped, own).commits_of.keys() if own else ()
    return MilestoneRelease(
        release=release_link(repo.name, own) if own else None,
        unplanned=len(set(in_release) - {item.number for item in group.items}),
        elsewhere=overflow.cut(
            elsewhere, _MOST_ELSEWHERE, "moves", "Shipped elsewhere" if own else "Already shipped"
        ),
    )
