"""Says which pages of unreleased work there are: one for each live branch, and for each package on it.

The releases' list, the overview and the milestones all lead to them.
"""

from typing import NamedTuple

from pullbook.analyse.findings import Findings
from pullbook.analyse.shipping.contents import ReleaseContents, contents_of_branch
from pullbook.analyse.shipping.packages import Package
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.render import urls
from pullbook.text.direction import isolated
from pullbook.text.versions import line_of


class Waiting(NamedTuple):
    """The work on a branch that waits for a release."""

    shipped: Shipped
    branch: str
    package: Package | None = None  # None for the whole repository

    @property
    def series(self) -> str | None:
        return self.package.series if self.package else None

    @property
    def path(self) -> str:
        return urls.unreleased(self.shipped.repo.name, self.branch, self.series)

    @property
    def title(self) -> str:
        is_doubted = self.shipped.may_lack_releases_on(self.branch)
        title = f"{'In no tag of this clone,' if is_doubted else 'Unreleased'} on {isolated(self.branch)}"
        return f"{isolated(self.package.name)}: {title[0].lower()}{title[1:]}" if self.package else title

    @property
    def last_release(self) -> Release | None:
        """Several packages have no last release in common."""
        if self.shipped.packages and not self.package:
            return None
        return self.shipped.releases.latest_on(self.branch, self.series)

    def contents(self, findings: Findings) -> ReleaseContents:
        return findings.keep(contents_of_branch, self.shipped, self.branch, series=self.series)


def waiting_by_package(shipped: Shipped, branch: str) -> list[Waiting]:
    """A release branch is for the packages that have a release of its line. Empty for a single package."""
    line = () if branch == shipped.default_branch else line_of(branch)
    found = [Waiting(shipped, branch, each) for each in shipped.packages.values() if not each.is_removed]
    return [
        each
        for each in found
        if not line or ((last := each.last_release) and last.version.numbers[: len(line)] == line)
    ]


def doubt_about(package: Package | None) -> str:
    """Empty if its folders are known."""
    if not package or package.folders is not None:
        return ""
    return (
        f"pullbook cannot tell which folders are those of {isolated(package.name)}, "
        "so changes listed for it may not be part of it."
    )
