import json
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, build, export, merged, run, write

GIT = ["--git", "clone"]


class Monorepo(Repository):
    def __init__(self, files):
        super().__init__()
        self.dumps = []
        self.commit("Start", files)

    def land(self, number, *paths, files=None, **fields):
        title = f"Change number {number}"
        sha = self.commit(f"{title} (#{number})", files or dict.fromkeys(paths, f"{number}\n"))
        self.dumps.append(merged(number, sha, title=title, **fields))
        return sha

    def tags(self, *names):
        for name in names:
            self.tag(name)

    def released(self):
        return {number: record["released_in"] for number, record in export(*self.dumps, flags=GIT).items()}

    def notes(self, *flags):
        result = run("notes", write(Path("dumps"), *self.dumps), *GIT, *flags)
        assert result.exit_code == 0, result.stderr
        return result

    def listed(self, *flags):
        text = self.notes(*flags).stdout
        return [each["pull"]["number"] for each in self.dumps if each["pull"]["title"] in text]

    def page(self, number):
        build(*self.dumps, flags=GIT)
        return Path(f"site/{REPO}/pull/{number}.html").read_text()


def npm(name, version="0.0.0", **more):
    return json.dumps({"name": name, "version": version, **more})


def python(name):
    return f'[project]\nname = "{name}"\ndynamic = ["version"]\n'


@pytest.mark.parametrize(
    ("folder", "files"),
    [
        ("radar", {"radar/a": ""}),
        ("crates/radar", {"crates/radar/a": ""}),
        ("scanner", {"scanner/package.json": npm("@acme/radar")}),
        ("scanner", {"scanner/Cargo.toml": '[package]\nname = "radar"', "radar/Cargo.toml": "[workspace]"}),
        ("scanner", {"scanner/pyproject.toml": python("Radar")}),
        ("scanner", {"scanner/go.mod": "module example.invalid/radar/v2\n"}),
        ("scanner", {"scanner/package.json": npm("radar"), "tests/one/package.json": npm("radar")}),
        ("scanner", {"scanner/package.json": npm("other", "1.1.0"), "broken/package.json": "[1"}),
        ("scanner", {"release-please-config.json": '{"packages": {"scanner": {"component": "radar"}}}'}),
    ],
)
def test_a_change_ships_in_the_package_that_it_touches(folder, files):
    clone = Monorepo(files | {"legs/a": ""})
    clone.land(3, f"{folder}/beam")
    clone.land(4, "legs/knee")
    clone.land(5, f"{folder}/dish", "legs/foot")
    clone.tags("radar-v1.1.0", "legs-v1.0.1")
    assert clone.released() == {3: ["radar-v1.1.0"], 4: ["legs-v1.0.1"], 5: ["radar-v1.1.0", "legs-v1.0.1"]}
    assert clone.listed("--release", "radar-v1.1.0") == [3, 5]
    assert clone.listed("--release", "legs-v1.0.1") == [4, 5]


@pytest.fixture
def cuda():
    names = ("bindings", "python", "core", "pathfinder")
    manifests = {f"cuda_{name}/pyproject.toml": python(f"cuda-{name}") for name in names}
    clone = Monorepo(manifests | {"pyproject.toml": "[tool.ruff]\n"})
    clone.tags("v12.9.0", "cuda-core-v0.3.0", "cuda-pathfinder-v1.0.0")
    clone.git("branch", "12.9.x")
    both = {"number": 1, "title": "cuda.bindings 13.0.1 & 12.9.1", "state": "closed"}
    core = {"number": 2, "title": "cuda.core 0.3.1", "state": "closed"}
    fix = clone.land(1, "cuda_bindings/driver.pyx", milestone=both)
    clone.land(2, "cuda_core/stream.py", milestone=core)
    clone.land(3, "cuda_pathfinder/find.py")
    clone.land(4, "ci/build.sh", "README.md", milestone=core)
    clone.land(5, "cuda_python/meta.py")
    clone.tags("cuda-pathfinder-v1.1.0", "cuda-core-v0.3.1")
    clone.land(6, "cuda_core/event.py")
    clone.tags("v13.0.1")
    clone.land(7, "cuda_bindings/nvrtc.pyx")
    clone.switch("12.9.x")
    clone.pick(fix, "-x")
    clone.tags("v12.9.1")
    clone.switch("main")
    return clone


def test_tags_without_a_prefix_are_of_the_packages_without_tags(cuda):
    assert cuda.released() == {
        1: ["v13.0.1", "v12.9.1"],
        2: ["cuda-core-v0.3.1"],
        3: ["cuda-pathfinder-v1.1.0"],
        4: [],
        5: ["v13.0.1"],
        6: [],
        7: [],
    }
    assert cuda.listed("--release", "v12.9.1") == [1]
    assert set(cuda.listed("--release", "v13.0.1")) - {4} == {1, 5}


def test_work_is_unreleased_until_its_own_package_has_a_release(cuda):
    assert set(cuda.listed("--release", "main")) - {4} == {6, 7}
    assert cuda.listed("--release", "12.9.x") == []
    assert "Not released yet" in cuda.page(6)


def test_a_change_to_no_package_is_not_called_unreleased(cuda):
    page = cuda.page(4)
    assert "changes no released package" in page
    assert "Not released yet" not in page


def test_a_milestone_names_a_package_and_several_versions(cuda):
    build(*cuda.dumps, flags=GIT)
    both, core = (Path(f"site/{REPO}/milestone/{number}.html").read_text() for number in (1, 2))
    assert "v13.0.1" in both
    assert "cuda-core-v0.3.1" in core
    for wrong in ("Shipped elsewhere", "Already shipped", "Not released yet"):
        assert wrong not in both + core


@pytest.fixture
def untold():
    clone = Monorepo({"scanner/a": "", "legs/a": ""})
    clone.land(3, "scanner/beam")
    clone.land(4, "legs/knee")
    clone.tags("radar-v1.1.0", "legs-v1.0.1")
    return clone


def test_without_evidence_of_its_folders_no_release_is_named(untold):
    assert untold.released() == {3: None, 4: ["legs-v1.0.1"]}
    page = untold.page(3)
    assert "Cannot tell" in page
    assert "[packages]" in page
    assert "Shipped in" not in page
    assert "[packages]" in untold.notes("--release", "radar-v1.1.0").stderr


def test_the_setting_gives_the_folders_also_after_a_cached_run(untold):
    untold.released()
    Path("pullbook.toml").write_text('[packages]\n"radar-v" = ["./scanner/", "legs/knee"]')
    assert untold.released() == {3: ["radar-v1.1.0"], 4: ["radar-v1.1.0"]}


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ('packages = ["radar"]', "must be a table"),
        ('[packages]\n"radar-v" = []', "needs a list of folders"),
        ('[packages]\ntitle = "Robot"', "belongs above"),
        ('[packages]\n"rader-v" = "scanner"', "no release's tag"),
    ],
)
def test_a_mistake_in_the_setting_is_named(untold, setting, said):
    Path("pullbook.toml").write_text(setting)
    assert said in run("export", write(Path("dumps"), *untold.dumps), *GIT).stderr


def test_a_package_inside_another_is_no_part_of_it():
    modules = {"go.mod": "module x.invalid/a", "sdk/go.mod": "module x.invalid/a/sdk"}
    clone = Monorepo(modules | {"sdk/log/go.mod": "module x.invalid/a/sdk/log"})
    for number, path in enumerate(("trace/a.go", "sdk/a.go", "sdk/log/a.go"), 1):
        clone.land(number, path)
    clone.tags("v1.0.0", "sdk/v1.0.0", "sdk/log/v0.1.0")
    assert clone.released() == {1: ["v1.0.0"], 2: ["sdk/v1.0.0"], 3: ["sdk/log/v0.1.0"]}


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\r")])
def test_a_changeset_names_a_further_package(encoding, newline):
    clone = Monorepo({"cli/package.json": npm("@acme/cli"), "git/package.json": npm("@acme/git")})
    note = Path("clone/.changeset/red-fox.md")
    note.parent.mkdir()
    note.write_text('---\n"@acme/cli": patch\n---\nFix', encoding, newline=newline)
    clone.land(1, "git/a.js")
    clone.land(2, "git/b.js")
    clone.tags("@acme/git@1.0.0", "@acme/cli@1.0.0")
    assert clone.released() == {1: ["@acme/git@1.0.0", "@acme/cli@1.0.0"], 2: ["@acme/git@1.0.0"]}


def test_a_renamed_package_goes_on_from_its_last_release():
    clone = Monorepo({"shared/package.json": npm("shared"), "web/package.json": npm("web")})
    clone.land(1, "shared/a.js")
    clone.tags("shared-v0.1.0", "web-v1.0.0")
    clone.land(2, files={"shared/package.json": npm("core")})
    clone.tags("core-v0.2.0")
    assert clone.released() == {1: ["shared-v0.1.0"], 2: ["core-v0.2.0"]}
    assert clone.listed("--release", "core-v0.2.0") == [2]


@pytest.mark.parametrize("prefix", ["release-", "widget-", "oldname-"])
def test_one_package_may_change_its_prefix(prefix):
    clone = Monorepo({"src/a": ""})
    clone.tags(f"{prefix}0.9")
    clone.land(1, "src/b")
    clone.tags(f"{prefix}1.0")
    clone.land(2, "README.md")
    clone.tags("v1.1")
    assert clone.released() == {1: [f"{prefix}1.0"], 2: ["v1.1"]}


def test_a_moving_tag_is_another_name_for_its_release():
    clone = Monorepo({"a": ""})
    clone.tags("v1.2.2")
    clone.land(1, "b")
    clone.tags("v1", "v1.2", "1.2.3", "v1.2.3")
    assert clone.released() == {1: ["v1.2.3"]}
    assert clone.listed("--release", "v1.2.3") == clone.listed("--release", "v1.2") == [1]


@pytest.mark.parametrize(
    "tags",
    [
        ("v2026-02-24", "v2026-02-24.2", "v2026-03-01"),
        ("20260224", "20260224.1", "20260301"),
        ("2024.2.1", "2024.2.1-1", "2024.2.2"),
        ("1.0", "1.0.post1", "v.1.1"),
    ],
)
def test_dates_and_re_releases_are_releases(tags):
    clone = Monorepo({"a": ""})
    for number, tag in enumerate(tags, 1):
        clone.land(number, "a")
        clone.tag(tag)
    assert clone.released() == {number: [tag] for number, tag in enumerate(tags, 1)}
    assert [clone.listed("--release", tag) for tag in tags] == [[1], [2], [3]]


def test_a_counter_before_the_plain_version_is_a_candidate():
    clone = Monorepo({"a": ""})
    for number, tag in enumerate(("v2.0.0-1", "v2.0.0"), 1):
        clone.land(number, "a")
        clone.tag(tag)
    assert clone.released() == {1: ["v2.0.0-1", "v2.0.0"], 2: ["v2.0.0"]}


def test_a_version_that_is_tagged_both_ways_is_one_release():
    clone = Monorepo({"Cargo.toml": '[package]\nname = "gears"', "macros/a": ""})
    clone.land(1, "src/a.rs")
    clone.tags("v1.0.0", "gears-v1.0.0", "macros-v0.1.0")
    clone.land(2, "src/b.rs")
    clone.tags("gears-v1.1.0")
    assert clone.released() == {1: ["gears-v1.0.0"], 2: ["gears-v1.1.0"]}
    assert clone.listed("--release", "gears-v1.0.0") == clone.listed("--release", "v1.0.0") == [1]


def test_a_tools_manifest_does_not_take_the_main_series():
    clone = Monorepo({"bindings/py/setup.py": "", "tools/pyproject.toml": python("tools")})
    clone.land(1, "gear.c")
    clone.tags("v1.0.0", "py-v0.1.0")
    assert clone.released() == {1: ["v1.0.0"]}


def test_a_change_to_no_package_is_folded(cuda):
    result = cuda.notes("--release", "cuda-core-v0.3.1").stdout
    shown, folded = result.split("<details>", 1)
    assert "Change number 2" in shown
    assert "Change number 4" in folded


@pytest.mark.parametrize(
    ("tag", "path", "text"),
    [
        ("radar-v1.1.0", "scanner/package.json", '{"name": "radar",}'),
        ("radar-v1.1.0", "scanner/Cargo.toml", '[package\nname = "radar"'),
        ("radar-v1.1.0", "release-please-config.json", '{"packages": {"scanner": {"component": "radar"}}'),
        ("v1.1.0", "scanner/pyproject.toml", "<<<<<<< HEAD"),
        ("v1.1.0", "package.json", ""),
    ],
)
def test_a_broken_manifest_is_named_and_no_folder_is_guessed_in_its_place(tag, path, text):
    clone = Monorepo({path: text, "radar/a": "", "legs/a": ""})
    clone.land(3, "scanner/beam")
    clone.land(4, "legs/knee")
    clone.tags(tag, "legs-v1.0.1")
    assert clone.released() == {3: None, 4: ["legs-v1.0.1"]}
    assert f"{path} cannot be parsed at {tag}" in clone.notes("--release", tag).stderr
    Path("pullbook.toml").write_text(f'[packages]\n"{tag.removesuffix("1.1.0")}" = ["scanner/"]')
    assert clone.released()[3] == [tag] and "parsed" not in clone.notes("--release", tag).stderr


def test_a_manifest_that_is_broken_at_one_tag_leaves_the_others_to_tell():
    clone = Monorepo({"package.json": "{", "legs/a": "", "tests/bad/package.json": "{"})
    clone.land(3, "beam")
    clone.tags("v1.0.0", "legs-v1.0.0")
    clone.land(4, files={"package.json": npm("widget")})
    clone.tags("v1.1.0")
    assert clone.released() == {3: ["v1.0.0"], 4: ["v1.1.0"]}
    assert clone.notes("--release", "v1.1.0").stderr.count("cannot be parsed") == 1
