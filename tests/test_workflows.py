import shutil
import subprocess
import sys
import sysconfig
import zlib
from pathlib import Path

import pytest
import yaml
from dumps import SAMPLES

import pullbook

ROOT = Path(__file__).parent.parent
ACTION = ROOT / "action.yml"
WORKFLOWS = sorted([*ROOT.glob(".github/workflows/*.yml"), *ROOT.glob("examples/workflows/*.yml")])
PUBLISHING = [path for path in WORKFLOWS if path.name != "checks.yml"]


def run_tool(name, *arguments):
    program = shutil.which(name, path=sysconfig.get_path("scripts"))
    done = subprocess.run([program, *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(("schema", "files"), [("github-actions", [ACTION]), ("github-workflows", WORKFLOWS)])
def test_fits_githubs_schema(schema, files):
    status, said = run_tool("check-jsonschema", "--builtin-schema", f"vendor.{schema}", *files)
    assert status == 0, said


def test_zizmor_finds_nothing(tmp_path):
    folder = tmp_path / ".github/workflows"
    folder.mkdir(parents=True)
    shutil.copy(ACTION, tmp_path)
    for path in WORKFLOWS:
        # As the examples advise: they cannot name the commit that holds them.
        text = path.read_text().replace("OWNER/pullbook@main", f"OWNER/pullbook@{'a' * 40}")
        (folder / path.name).write_text(text)
    status, said = run_tool("zizmor", "--offline", "--strict-collection", "--persona=pedantic", tmp_path)
    assert status == 0, said


@pytest.mark.parametrize("path", PUBLISHING, ids=lambda path: path.name)
def test_a_publishing_workflow_has_what_pages_and_the_action_need(path):
    workflow = yaml.safe_load(path.read_text())
    (job,) = workflow["jobs"].values()
    (inputs,) = [step["with"] for step in job["steps"] if step["uses"].startswith(("./", "OWNER/pullbook"))]
    assert inputs.keys() <= yaml.safe_load(ACTION.read_text())["inputs"].keys()
    needed = {"contents": "read", "pages": "write", "id-token": "write"}
    to_read = ["issues", "pull-requests", "deployments", "checks", "statuses"]
    fetching = dict.fromkeys(to_read, "read") if "fetch" in inputs else {}
    if fetching:
        fetching["contents"] = "write"  # for the backup
    assert job["permissions"] == needed | fetching
    assert job["environment"]["name"] == "github-pages"
    assert workflow["concurrency"]["cancel-in-progress"] is False
    assert job["steps"][-1]["uses"].startswith("actions/deploy-pages@")


@pytest.mark.parametrize("path", PUBLISHING, ids=lambda path: path.name)
def test_a_publishing_workflow_checks_out_every_file_that_the_settings_can_name(path):
    (job,) = yaml.safe_load(path.read_text())["jobs"].values()
    (checkout,) = [step for step in job["steps"] if step["uses"].startswith("actions/checkout@")]
    assert "sparse-checkout" not in checkout["with"]


def test_comparing_sites_allows_for_another_zlib_and_nothing_else(monkeypatch):
    def compare():
        script = ROOT / "tests/compare_sites.py"
        return subprocess.run([sys.executable, script, "one", "other"], capture_output=True, text=True)

    pullbook.build([SAMPLES], "one")
    compress = zlib.compress
    monkeypatch.setattr(zlib, "compress", lambda data, level: compress(data, 0))
    pullbook.build([SAMPLES], "other")
    assert Path("one/_search/items.js").read_bytes() != Path("other/_search/items.js").read_bytes()
    assert compare().returncode == 0

    Path("other/_data/people.js").write_text("changed")
    Path("other/index.html").unlink()
    done = compare()
    assert (done.returncode, done.stderr.splitlines()[1:]) == (1, ["_data/people.js", "index.html"])
