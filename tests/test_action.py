"""Runs the Action's shell steps as a runner would, with stand-ins for the actions that it uses."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from clones import Repository
from dumps import merged, pull, write
from fetch.fake_github import TOKEN, Answer
from fetch.fake_releases import FakeReleases
from fetch.fake_repository import with_a_whole_story
from fetch.fixtures import github, repo  # noqa: F401

ROOT = Path(__file__).parent.parent
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())

# Installing for real needs a package registry, so this Python only notes what pip is asked.
# Like that of setup-python in a container, the one in the tool cache must be told where its library is.
PYTHON = f"""#!/bin/sh
if [ -n "@library" ] && [ ! -f "${{LD_LIBRARY_PATH%%:*}}/@library" ]; then exit 127; fi
case "$3" in
  venv) mkdir -p "$5/bin" && cp "$0" "$5/bin/python"
    printf '#!/bin/sh\\nexec "%s" -P -m pullbook "$@"' "$5/bin/python" > "$5/bin/pullbook"
    chmod +x "$5/bin/pullbook" ;;
  pip) echo "$@" ;;
  *) exec "{sys.executable}" "$@" ;;
esac
"""

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")


class Runner:
    def __init__(self, folder, api_url):
        self.folder, self.api_url = folder, api_url
        self.caches = {}
        self.runs = 0
        self.python = self.add_python("tool cache/bin/python", library="libpython.so")
        self.add_python("bin/python3").write_text("#!/bin/sh\nexit 1")  # too old

    def add_python(self, name, library=""):
        python = self.folder / name
        python.parent.mkdir(parents=True, exist_ok=True)
        python.write_text(PYTHON.replace("@library", library))
        python.chmod(0o755)
        if library:
            (python.parent.parent / "lib").mkdir()
            (python.parent.parent / "lib" / library).touch()
        return python

    def run(self, private="false", **inputs):
        """Whether the job passed."""
        self.runs += 1
        self.temp = self.folder / f"run {self.runs}"
        self.temp.mkdir()
        self.log, self.site, self.passed = "", None, True
        self.context = {"github.token": TOKEN, "github.event.repository.private": private}
        self.context["github.server_url"] = (
            self.folder.resolve().as_uri()
        )  # so that git stays on this machine
        for name, declared in ACTION["inputs"].items():
            given = inputs.pop(name.replace("-", "_"), None)
            self.context[f"inputs.{name}"] = given or self._expand(declared.get("default", ""))
        assert not inputs
        for step in ACTION["runs"]["steps"]:
            outcome = "skipped"
            if self._applies(step.get("if", "")):
                outcome = "success" if (self._shell if "run" in step else self._use)(step) else "failure"
            self.context[f"steps.{step.get('id')}.outcome"] = outcome
            self.passed &= outcome != "failure" or step.get("continue-on-error", False)
        assert TOKEN not in self.log
        return self.passed

    @property
    def summary(self):
        return (self.temp / "summary").read_text()

    def pages(self):
        return {path.relative_to(self.site).as_posix() for path in self.site.glob("*/*/pull/*.html")}

    def _expand(self, text):
        return re.sub(r"\$\{\{ (\S+) }}", lambda found: self.context[found[1]], str(text))

    def _applies(self, condition):
        tests = re.findall(r"(\S+) ([=!])= '(.*?)'", condition)
        holds = all((self.context.get(name) == value) == (sign == "=") for name, sign, value in tests)
        return holds and (self.passed or "always()" in condition)

    def _shell(self, step):
        outputs = self.temp / "outputs"
        outputs.write_text("")
        environment = {
            "PATH": f"{self.folder}/bin:{os.environ['PATH']}",
            "PYTHONPATH": str(ROOT / "src"),
            "GITHUB_REPOSITORY": "acme/site",
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": self.api_url,
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_OUTPUT": str(outputs),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "GITHUB_RUN_ID": str(self.runs),
            "GITHUB_RUN_ATTEMPT": "1",
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(self.temp),
        } | {name: self._expand(value) for name, value in step["env"].items()}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        self.log += done.stdout + done.stderr
        for name, _, value in (line.partition("=") for line in outputs.read_text().splitlines()):
            self.context[f"steps.{step['id']}.outputs.{name}"] = value
        return done.returncode == 0

    def _use(self, step):
        given = {name: self._expand(value) for name, value in step["with"].items()}
        paths = [Path(line) for line in given.get("path", "").splitlines()]
        match step["uses"].partition("@")[0]:
            case "actions/setup-python":
                self.context["steps.python.outputs.python-path"] = str(self.python or "")
                return bool(self.python)
            case "actions/cache/restore":
                entries = [
                    entry for key, entry in self.caches.items() if key.startswith(given["restore-keys"])
                ]
                for path in paths if entries else ():
                    shutil.copytree(entries[-1] / path.name, path, dirs_exist_ok=True)
            case "actions/cache/save":
                entry = self.caches.setdefault(given["key"], self.folder / given["key"])
                for path in paths:
                    shutil.copytree(path, entry / path.name)  # an entry never changes
            case "actions/upload-pages-artifact":
                self.site = paths[0]
        return True


@pytest.fixture
def releases(github):  # noqa: F811
    return FakeReleases(github)


@pytest.fixture
def runner(github, releases, tmp_path):  # noqa: F811
    return Runner(tmp_path, github.url)


@pytest.fixture
def widgets(repo):  # noqa: F811
    with_a_whole_story(repo)
    return repo


def test_inputs_reach_the_shell_through_the_environment_only():
    assert [step["name"] for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")] == []


def test_publishes_committed_dumps(runner):
    shutil.copytree(ROOT / "tests/fixtures/fetched-v1", "dumps")
    Path("dumps/broken.json").write_text('{"number": 5, "title": "cut')
    title = "-$(touch ran) `touch ran`; *"
    assert runner.run(title=title), runner.log
    assert f"--constraint {ROOT}/constraints.txt {ROOT}" in runner.log
    assert title in (runner.site / "index.html").read_text() and not Path("ran").exists()
    assert runner.pages() == {"acme/widgets/pull/2.html"}
    assert re.search("^::warning.*broken.json", runner.log, re.MULTILINE)
    assert runner.summary.startswith("# Queue") and "\n# acme/widgets: " in runner.summary
    assert "\n\n### pullbook build" in runner.summary and "broken.json" in runner.summary
    assert not runner.run(strict="true") and runner.site is None
    assert runner.summary.startswith("### pullbook build")


def test_fetches_only_changes_and_starts_again_for_another_list(runner, widgets):
    server = widgets.github
    server.add_repository("acme/gadgets").pull(7)
    assert runner.run(fetch="acme/widgets\nacme/gadgets\n"), runner.log
    assert "acme/widgets: 3 new" in runner.summary
    server.next_day()
    assert runner.run(fetch="acme/gadgets acme/widgets") and server.fetched_numbers() == []
    assert runner.pages() == {"acme/widgets/pull/2.html", "acme/gadgets/pull/7.html"}
    # Another list has no cache yet.
    assert runner.run(fetch="acme/widgets") and server.fetched_numbers() == [1, 2, 3]
    assert runner.pages() == {"acme/widgets/pull/2.html"}


@pytest.fixture
def large(widgets):
    """The inputs for a repository whose fetch takes three runs, and whose site is not published yet."""
    for number in range(4, 58):
        widgets.pull(number, state="CLOSED")
    widgets.github.quota = 16
    return {"fetch": "acme/widgets", "base_url": f"{widgets.github.url}/site"}


def publish(runner, server):
    server.files = {path: answer for path, answer in server.files.items() if not path.startswith("/site/")}
    server.files["/site/"] = Answer(200, b"Home")
    for path in runner.site.glob("*.json"):
        server.files[f"/site/{path.name}"] = Answer(200, path.read_bytes())
    server.next_day()


def test_a_first_site_grows_with_each_run_though_the_cache_is_lost_each_time(
    runner, widgets, large, releases
):
    server = widgets.github
    sizes = []
    for quota in (16, 19, 1_000):
        server.quota = quota
        runner.caches.clear()
        assert runner.run(**large), runner.log
        assert ("::warning::GitHub's rate limit is reached" in runner.log) == (quota < 1_000)
        sizes.append(len(runner.pages()))
        fetched = server.fetched_numbers()
        publish(runner, server)
    assert sizes == [25, 50, 55] and fetched == [1, 3, 4, 5, 6, 7, 8]
    assert "/site/partial-fetch.json" not in server.files
    assert [(each["draft"], len(each["assets"])) for each in releases.releases[101:]] == [(True, 1)]


def test_a_part_never_replaces_a_whole_site(runner, widgets, large, releases):
    server = widgets.github
    releases.may_write = False
    server.quota = 1_000
    assert runner.run(**large) and "`contents: write`" in runner.summary
    publish(runner, server)
    server.quota = 16
    assert runner.run(**large, full="true") and len(runner.pages()) == 55
    server.next_day()
    runner.caches.clear()
    assert not runner.run(**large) and runner.site is None
    assert "stays as it is" in runner.summary
    server.next_day()
    server.quota = 1_000
    assert runner.run(**large) and len(runner.pages()) == 55 and len(server.fetched_numbers()) == 32


@pytest.mark.parametrize("published", ["a larger part", "behind a login", "at no known address"])
def test_a_part_replaces_no_site_that_may_be_fuller(runner, widgets, large, published):
    files = widgets.github.files
    if published == "a larger part":
        files |= {"/site/": Answer(200), "/site/partial-fetch.json": Answer(200, {"items": 26})}
    elif published == "behind a login":
        files["/site/"] = Answer(302, headers={"location": "/login"})
    else:
        del large["base_url"]
    assert not runner.run(**large) and runner.site is None
    assert "stays as it is" in runner.log


@pytest.mark.parametrize("download", [Answer(500), Answer(200, b"PK cut off")])
def test_a_backup_that_cannot_be_restored_is_not_replaced(runner, widgets, releases, download):
    assert runner.run(fetch="acme/widgets")
    (asset,) = releases.assets()
    widgets.github.files[f"/storage/{asset['id']}"] = download
    runner.caches.clear()
    assert not runner.run(fetch="acme/widgets") and releases.assets() == [asset]
    assert "::error::" in runner.log and "Traceback" not in runner.log


def test_a_backup_that_was_published_by_mistake_is_taken_down(runner, widgets, releases):
    assert runner.run(fetch="acme/widgets")
    releases.releases[-1]["draft"] = False
    assert runner.run(fetch="acme/widgets")
    assert [(each["draft"], len(each["assets"])) for each in releases.releases[101:]] == [
        (False, 0),
        (True, 1),
    ]


def test_the_backup_can_be_switched_off(runner, widgets):
    assert runner.run(fetch="acme/widgets", backup="false") and not widgets.github.asked("GET")


@pytest.mark.parametrize("trouble", ["has no build", "does not start"])
def test_uses_the_runners_own_python_if_need_be(runner, trouble):
    shutil.copytree(ROOT / "tests/fixtures/fetched-v1", "dumps")
    if trouble == "has no build":
        runner.python = None
    else:
        shutil.rmtree(runner.folder / "tool cache/lib")
    assert not runner.run() and "Install Python 3.11 or later" in runner.log
    runner.add_python("bin/python3")
    assert runner.run(), runner.log


def test_a_failed_fetch_publishes_nothing_and_keeps_its_progress(runner, widgets):
    widgets.github.fail("Items", Answer(401), skip=1)
    assert not runner.run(fetch="acme/widgets") and runner.site is None
    assert "does not accept the token" in runner.summary
    assert list(runner.folder.glob("pullbook-*/fetched/acme/widgets/pulls/2.json"))


@pytest.mark.parametrize("private", ["true", ""])
def test_refuses_to_run_in_a_private_repository(runner, widgets, private):
    assert not runner.run(private, fetch="acme/widgets")
    assert "allow-private: true" in runner.log and widgets.github.requests == []


def test_refuses_to_fetch_a_private_repository_unless_told_to(runner, widgets):
    widgets.node["isPrivate"] = True
    assert not runner.run(fetch="acme/widgets")
    assert "allow-private: true" in runner.log and not list(runner.folder.rglob("*.json"))
    site = "https://acme.example/site"
    assert runner.run("true", fetch="acme/widgets", allow_private="true", base_url=site) and runner.pages()
    assert "# acme/widgets: " in runner.summary


def test_a_public_run_does_not_summarise_what_may_be_private(runner, widgets):
    widgets.node["isPrivate"] = True
    assert runner.run("false", fetch="acme/widgets", allow_private="true") and runner.pages()
    assert "# Queue" not in runner.summary and "# acme/widgets: " not in runner.summary


def test_refuses_committed_dumps_of_a_private_repository(runner):
    shutil.copytree(ROOT / "tests/fixtures/fetched-v1", "my dumps")
    file = Path("my dumps/acme/widgets/repository.json")
    file.write_text(file.read_text().replace('"isPrivate": false', '"isPrivate": true'))
    assert not runner.run(dumps="my dumps") and runner.site is None
    assert "private" in runner.summary


def test_reads_each_clone_that_it_is_given(runner):
    dumps = []
    for folder, name in (("my widget", "acme/widget"), ("-gadget", "acme/gadget")):
        clone = Repository(folder, name)
        dumps.append(merged(1, clone.commit(), repo=name))
        clone.tag("v1.0.0")
    write(Path("dumps"), *dumps)
    assert runner.run(git="acme/widget=my widget\n  -gadget\n", strict="true"), runner.log
    assert ["Shipped in" in (runner.site / page).read_text() for page in runner.pages()] == [True, True]


def test_fetches_the_commits_of_open_pull_requests_into_a_clone(runner):
    origin = Repository(runner.folder / "acme/widget")
    dumps = [merged(1, origin.commit())]
    origin.tag("v1.0.0")
    origin.git("switch", "--detach")
    dumps.append(pull(2, head={"ref": "gear", "sha": origin.commit(files={"gear.c": "int teeth;\n"})}))
    origin.git("update-ref", "refs/pull/2/head", "HEAD")
    origin.switch("main")
    origin.copy("checkout", url=origin.path.as_uri())
    write(Path("dumps"), *dumps)
    assert runner.run(git="acme/widget=checkout"), runner.log
    assert "gear.c" in (runner.site / "acme/widget/pull/2.html").read_text()


def test_a_mistyped_switch_is_an_error(runner):
    assert not runner.run(strict="yes") and "true or false" in runner.log
