"""On generated histories, pullbook names the releases that git shows to have a commit, or a change's file."""

import random

import pytest
from clones import Repository
from dumps import commit, export, merged, pull

WAYS = ("merge", "squash", "rebase", "fast-forward", "merge with a trial commit")


class Project:
    """Makes a history at random, and remembers what it did."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.clone = Repository()
        self.clone.commit("Start")
        self.dumps = []
        self.landed = {}
        self.picks = {}
        self.tags = []
        self.minor = {"v": 0, "tool-v": 0}
        self.patch = {}

    def step(self):
        actions = [self.land, self.land, self.land, self.release, self.backport, self.clone.commit]
        self.random.choice(actions)()

    def land(self):
        clone, number, way = self.clone, len(self.dumps) + 1, self.random.choice(WAYS)
        line = clone.git("rev-list", "--first-parent", "-n3", "main").split()
        clone.branch(f"work{number}", "main" if way == "fast-forward" else self.random.choice(line))
        subjects = [f"Part {part} of {number}" for part in range(self.random.randint(1, 3))]
        own = [clone.commit(subject) for subject in subjects]
        clone.switch("main")
        if way == "squash":
            clone.git("merge", "--squash", "--ff", f"work{number}")
            clone.git("commit", "--message", f"Change {number} (#{number})")
        elif way == "rebase":
            for sha in own:
                clone.pick(sha)
        elif way == "fast-forward":
            clone.git("merge", "--ff-only", f"work{number}")
        else:
            clone.merge(f"work{number}")
        clone.git("branch", "-D", f"work{number}")
        self.landed[number] = clone.git("rev-parse", "main")
        fields = {
            "merged_at": "2025-03-20T00:00:00Z",
            "merge_commit_sha": "f" * 40 if "trial" in way else self.landed[number],
            "head": {"ref": f"work{number}", "sha": own[-1]},
        }
        self.dumps.append(pull(number, *map(commit, own, subjects), **fields))

    def tag(self, name):
        self.clone.tag(name)
        self.tags.append(name)

    def release(self):
        series = self.random.choice(list(self.minor))
        version = f"{series}1.{self.minor[series]}"
        if self.random.random() < 0.3:
            self.tag(f"{version}.0-rc{len(self.tags)}")
            return
        self.tag(f"{version}.0")
        self.minor[series] += 1
        if series == "v":
            self.clone.git("branch", f"release-{version}")
            self.patch[version] = 0

    def backport(self):
        clone = self.clone
        version = self.random.choice(list(self.patch)) if self.patch else None
        lacking = clone.git("rev-list", f"release-{version}..main").split() if version else []
        numbers = [n for n, sha in self.landed.items() if sha in lacking and (n, version) not in self.picks]
        if not numbers:
            return
        number = self.random.choice(numbers)
        is_merge = len(clone.git("rev-parse", f"{self.landed[number]}^@").split()) > 1
        source = f"{self.landed[number]}^2" if is_merge else self.landed[number]
        clone.switch(f"release-{version}")
        self.picks[number, version] = clone.pick(source, *self.random.choice([["-x"], []]))
        if self.random.random() < 0.7:
            self.patch[version] += 1
            self.tag(f"{version}.{self.patch[version]}")
        clone.switch("main")

    def expected(self, number):
        def containing(sha):
            found = self.clone.git("tag", "--contains", sha).split()
            return [tag for tag in self.tags if tag in found]

        # Beside the tags without a prefix, nothing tells which folders the tool's are for.
        has_both = len({tag[0] for tag in self.tags}) > 1
        untold = [tag for tag in containing(self.landed[number]) if has_both and tag.startswith("tool")]
        tags = [tag for tag in containing(self.landed[number]) if tag not in untold]
        wanted = {*tags[:1], *[tag for tag in tags if "rc" not in tag][:1]}
        for (picked, _), sha in self.picks.items():
            wanted.update(containing(sha)[:1] if picked == number else ())
        return None if untold and not wanted else [tag for tag in self.tags if tag in wanted]


@pytest.mark.parametrize("seed", range(12))
def test_released_in_agrees_with_git(seed):
    project = Project(seed)
    project.land()
    for _ in range(30):
        project.step()
    project.release()
    records = export(*project.dumps, flags=["--git", "clone"])
    assert {number: record["landed_as"] for number, record in records.items()} == project.landed
    for number, record in records.items():
        assert record["released_in"] == project.expected(number), number


class ProjectWithHabits:
    """Each pull request adds a file of its own, so a release has the change exactly if it has that file."""

    def __init__(self, seed, has_develop):
        self.random = random.Random(seed)
        self.clone = Repository()
        self.clone.commit("Start")
        self.work = "develop" if has_develop else "main"
        self.dumps = []
        self.last = {}  # by number: the commit that last made or undid the change
        self.undone = set()
        self.picked = set()
        self.lines = {}  # by branch: its tags
        self.tags = []
        if has_develop:
            self.clone.branch("develop")

    def step(self):
        self.clone.switch(self.work)
        on_branches = [self.backport, self.backport, self.merge_forward] if self.work == "main" else []
        self.random.choice([self.land, self.land, self.land, self.revert, self.release, *on_branches])()

    def land(self):
        number = len(self.dumps) + 1
        self.last[number] = self.clone.commit(f"Change {number} (#{number})", {f"change{number}": "Here"})
        self.dumps.append(merged(number, self.last[number], base=self.work))

    def revert(self):
        """Of a change, or of its revert."""
        numbers = sorted(self.last.keys() - self.picked)
        if numbers:
            number = self.random.choice(numbers)
            self.last[number] = self.clone._record("revert", "--no-edit", self.last[number])
            self.undone ^= {number}

    def backport(self):
        branch = self.random.choice(list(self.lines)) if self.lines else None
        waiting = self.clone.git("log", "--format=%H", "--grep=^Change", f"{branch or 'main'}..main").split()
        numbers = [n for n, sha in self.last.items() if sha in waiting and not self.has(branch, n)]
        if numbers:
            number = self.random.choice(numbers)
            self.clone.switch(branch)
            self.clone.pick(self.last[number], *self.random.choice([["-x"], []]))
            self.picked.add(number)
            if self.random.random() < 0.6:
                self.tag(branch)

    def merge_forward(self):
        if self.lines:
            self.clone.merge(self.random.choice(list(self.lines)))

    def release(self):
        clone = self.clone
        clone.commit("Prepare a release")
        clone.switch("main")
        if self.work == "develop":
            self.take_in_develop()
        branch = f"1.{len(self.lines)}.x"
        clone.git("branch", branch)
        self.lines[branch] = []
        self.tag(branch)

    def take_in_develop(self):
        clone, number = self.clone, len(self.dumps) + 1
        head = {"ref": "develop", "label": "acme:develop", "sha": clone.git("rev-parse", "develop")}
        if self.random.random() < 0.3:
            sha = clone.merge("develop")
        else:
            clone.git("merge", "--squash", "--ff", "develop")
            sha = clone._record("commit", "--message", f"Develop (#{number})")
        self.dumps.append(merged(number, sha, **self.random.choice([{"head": head}, {}])))
        clone.switch("develop")
        clone.merge("main")
        clone.switch("main")

    def tag(self, branch):
        name = "v" + branch.replace("x", str(len(self.lines[branch])))
        self.clone.tag(name)
        for moving in ("v1", name.rpartition(".")[0]):
            self.clone.git("tag", "--force", moving)
        self.lines[branch].append(name)
        self.tags.append(name)

    def has(self, revision, number):
        return bool(self.clone.git("ls-tree", revision, f"change{number}"))

    def expected(self, number):
        having = [tag for tag in self.tags if self.has(tag, number)]
        wanted = [tag for tag in having if tag.endswith(".0")][:1]
        for first, *patches in self.lines.values():
            wanted += [] if first in having else [tag for tag in patches if tag in having][:1]
        return [tag for tag in self.tags if tag in wanted]


@pytest.mark.parametrize("seed", range(10))
def test_released_in_names_the_releases_that_have_the_changes_file(seed):
    project = ProjectWithHabits(seed, has_develop=seed % 3 == 0)
    project.land()
    for _ in range(35):
        project.step()
    records = export(*project.dumps, flags=["--git", "clone"])
    for number in project.last:
        assert records[number]["released_in"] == (project.expected(number) if project.tags else None), number
        assert bool(records[number]["reverted_by"]) == (number in project.undone), number


class ProjectWithPackages(ProjectWithHabits):
    """A change adds its file to one package or to both, and each package is released when it likes."""

    PACKAGES = ("radar", "legs")

    def __init__(self, seed):
        super().__init__(seed, has_develop=False)
        self.clone.commit("Add packages", {f"{name}/README": name for name in self.PACKAGES})

    def step(self):
        self.random.choice([self.land, self.land, self.revert, self.release])()

    def land(self):
        number = len(self.dumps) + 1
        touched = self.random.sample(self.PACKAGES, self.random.choice([1, 1, 2]))
        files = {f"{name}/change{number}": "Here" for name in touched}
        self.last[number] = self.clone.commit(f"Change {number} (#{number})", files)
        self.dumps.append(merged(number, self.last[number]))

    def release(self, package=None):
        package = package or self.random.choice(self.PACKAGES)
        self.tags.append(f"{package}-v1.{len(self.tags)}.0")
        self.clone.commit("Prepare a release", {f"{package}/VERSION": self.tags[-1]})
        self.clone.tag(self.tags[-1])

    def expected(self, number):
        firsts = {}
        for tag in self.tags:
            package = tag.partition("-")[0]
            if self.clone.git("ls-tree", tag, f"{package}/change{number}"):
                firsts.setdefault(package, tag)
        return list(firsts.values())


@pytest.mark.parametrize("seed", range(4))
def test_a_change_ships_in_each_package_that_has_its_file(seed):
    project = ProjectWithPackages(seed)
    for package in project.PACKAGES:
        project.release(package)
    project.land()
    for _ in range(25):
        project.step()
    for number, record in export(*project.dumps, flags=["--git", "clone"]).items():
        assert record["released_in"] == project.expected(number), number
