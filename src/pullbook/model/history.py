"""What a git clone has published: its commits, branches and tags."""

import msgspec

from pullbook.model.commit_authors import Credit
from pullbook.model.record import Record


class PullName(Record):
    """A pull request that a commit's message names as its own."""

    number: int
    repo: str | None = None  # None: presumably the commit's own
    title: str | None = None  # where the subject is not the title
    author: str | None = None  # of a merge: the owner of the merged branch


class Commit(Record, array_like=True):
    sha: str
    parents: tuple[str, ...]
    committed: int  # Unix time
    authored: int
    author: str  # the name that git has, never an address
    subject: str
    login: str | None = None  # where the author's address is GitHub's own, which holds it
    pulls: tuple[PullName, ...] = ()  # a backport often names its original first, and itself last
    picked_from: tuple[str, ...] = ()  # whole or abbreviated hashes
    reverts: tuple[str, ...] = ()
    co_authors: tuple[Credit, ...] = ()
    is_squash_of_branch: bool = False  # if so, git does not know its second parent

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


class Span(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Two commits to compare."""

    before: str  # empty if `after` is a first commit
    after: str


class Tag(Record):
    name: str
    commit: str
    made: int  # Unix time: of the tag if it is annotated, else of its commit


class History(Record):
    commits: list[Commit]  # parents first
    branches: dict[str, str]  # the commit at the tip of each
    tags: list[Tag]
    default_branch: str | None = None


class Manifest(Record):
    """A file that declares a package, such as package.json or Cargo.toml."""

    folder: str  # empty for the top
    name: str = ""
    version: str | None = None
    is_private: bool = False  # it is never published
    builds_on_others: bool = False  # other packages of the repository are compiled into it
    unparsed: str | None = None  # its text if it is broken, which leaves all else but the folder unknown


class Tree(Record):
    """What one commit's files say about packages."""

    folders: set[str] = set()
    manifests: dict[str, Manifest] = {}  # by path
    components: dict[str, str] = {}  # folders, by the name that a release tool's configuration gives them
    has_build_file: bool = False  # at the top, such as CMakeLists.txt
