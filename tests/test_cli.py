import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from dumps import REPO, ROOT, SAMPLES, build, pull, run, tree, write

from pullbook import limits


def test_an_export_says_when_its_files_name_suggests_another_format():
    assert "Add --format csv" in run("export", SAMPLES, "-o", "items.csv").stderr
    assert "warning" not in run("export", SAMPLES, "--format", "csv", "-o", "items.csv").stderr


def test_build_prints_the_page_to_open_and_a_summary():
    result = run("build", SAMPLES)
    assert result.stdout == f"{Path('site/index.html').resolve()}\n"
    assert (
        "Read 5 dumps: 5 pull requests and 0 issues in 1 repository. Skipped 0 files. Wrote" in result.stderr
    )


def test_with_nothing_readable_an_existing_site_is_untouched():
    before = tree(build(pull(1)))
    result = run("build", write(Path("bad"), ""))
    assert result.exit_code == 1
    assert "no pull request or issue could be read" in result.stderr
    assert tree("site") == before


def test_strict_shows_every_warning_and_writes_nothing():
    result = run("build", write(Path("dumps"), pull(1), "", "{"), "--strict")
    assert (result.exit_code, result.stderr.count("warning:"), Path("site").exists()) == (1, 2, False)


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["build"], 2, "Missing argument"),
        (["build", "nowhere"], 1, "nowhere: No such file"),
        (["build", SAMPLES, "--repo", "oops"], 2, "OWNER/REPO"),
        (["build", SAMPLES, "--repo", "a/b"], 1, "They have: NVIDIA/cuda-python"),
        (["build", SAMPLES, "--base-url", "pages.test"], 2, "https://"),
        (["build", SAMPLES, "--cache-dir", "site/cache"], 1, "would be published"),
        (["build", SAMPLES, "--config", "none.toml"], 1, "none.toml"),
        (["export", SAMPLES, "-o", "no/folder/x"], 1, "cannot write"),
        (["notes", SAMPLES, "--milestone", "cuda.core 1.2"], 1, '"cuda.core 1.2.0"'),
    ],
)
def test_a_mistake_gets_a_message_and_its_status(arguments, status, said):
    result = run(*arguments)
    assert (result.exit_code, said in result.stderr) == (status, True), result.stderr


def test_a_broken_template_is_named_with_its_line():
    write(
        Path("mine"),
        **{"item.html": '{% extends "default/item.html" %}\n{% block footer %}{{ nonsuch }}{% endblock %}'},
    )
    Path("pullbook.toml").write_text('templates = "mine"')
    assert "item.html, line 2: 'nonsuch' is undefined" in run("build", SAMPLES).stderr


@pytest.mark.parametrize(
    "command", [["build"], ["export"], ["export", "--format", "csv"], ["notes", "--milestone", "m"]]
)
def test_a_legacy_terminal_gets_no_crash_and_no_control_codes(command):
    dump = pull(1, title="漢\x1b[2J", merged_at="2025-03-02", milestone={"title": "m"})
    write(Path("dumps"), dump, **{"漢.json": "gh: \x1b[31m漢"})
    environment = os.environ | {"PYTHONIOENCODING": "cp437"}
    result = subprocess.run(
        [sys.executable, "-m", "pullbook", *command, "dumps"], capture_output=True, env=environment
    )
    assert (result.returncode, b"\x1b" in result.stdout + result.stderr) == (0, False)
    assert rb"\u6f22.json" in result.stderr


def test_under_actions_warnings_are_annotations_and_a_large_site_gets_one(monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setattr(limits, "PAGES_SITE_BYTES", 1000)
    assert "::warning::the site is 0 MB, and GitHub Pages takes at most 1 GB" in run("build", SAMPLES).stderr


def test_the_wheel_builds_a_site_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, ROOT],
        check=True,
        capture_output=True,
    )
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "installed", "zip")
    script = f"import pullbook; pullbook.build([{str(SAMPLES)!r}], 'site'); print(pullbook.__file__)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    result = subprocess.run(
        [sys.executable, "-c", script], env=environment, check=True, capture_output=True, text=True
    )
    assert result.stdout.startswith(str(tmp_path))
    assert tree("site") == tree(ROOT / "site")


def test_repo_keeps_only_what_it_names():
    site = build(pull(1), pull(1, repo="a/b"), flags=["--repo", REPO.upper()])
    assert ((site / REPO).exists(), (site / "a").exists()) == (True, False)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this system has no device that is always full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "arguments", ["--version", "fetch --help", "build dumps", "export dumps", "notes dumps --milestone m"]
)
def test_a_full_standard_output_gets_one_message(arguments, unbuffered):
    write(Path("dumps"), pull(1, merged_at="2025-03-02", milestone={"title": "m"}))
    command = [sys.executable, "-m", "pullbook", *arguments.split()]
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with open("/dev/full", "w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=environment)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("error: cannot write standard output: No space left")


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
@pytest.mark.parametrize(
    ("script", "said"),
    [
        ('"$0" -m pullbook export dumps 2>&-', '"title":"Change 1"'),
        ('mkdir a; cd a; rmdir ../a; "$0" -m pullbook why x "$OLDPWD" 2>&1', "the current folder is gone"),
    ],
    ids=["standard error is closed", "the current folder is deleted"],
)
def test_odd_surroundings_cause_no_crash(script, said):
    write(Path("dumps"), pull(1))
    assert said in subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True).stdout


def test_no_message_cites_a_page_that_an_installed_copy_lacks():
    citing = []
    for file in (ROOT / "src").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
        citing += [(file.name, text) for text in texts if isinstance(text, str) and " docs/" in f" {text}"]
    assert citing == []
