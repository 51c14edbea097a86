import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from dumps import REPO, build, pull, run, tree, write

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, fork and symbolic links")

# Runs a build in which something goes wrong at the fortieth file that a process writes.
FAULTY = """
import os, signal, sys, time
from pullbook import cli
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
calls, real, main = 0, os.{step}, os.getpid()
def faulty(*arguments):
    global calls
    calls += 1
    if calls == 40:
        {fault}
    return real(*arguments)
os.{step} = faulty
cli.main()
"""
FAULTS = {
    "kill": ("os.killpg(0, signal.SIGKILL)", -9, ""),
    "main process killed": ("os.kill(main, signal.SIGKILL)", -9, ""),
    "ctrl-c": ("os.killpg(0, signal.SIGINT)", 130, "interrupted"),
    "ctrl-c again and again": (
        "for _ in range(3): os.killpg(0, signal.SIGINT); time.sleep(0.2)",
        130,
        "interrupted",
    ),
    "dead worker": ("os.getpid() == main or os._exit(9)", 1, "a worker process died"),
    "full disk": ("raise OSError(28, 'No space left on device')", 1, "No space left on device"),
}


def many(title):
    return [pull(number, title=title) for number in range(1, 400)]  # enough for workers


def test_stale_pages_go_and_other_peoples_files_stay():
    site = build(pull(1), pull(2, repo="a/b"))
    write(site, CNAME="pages.test")
    write(site / "a/b", **{"mine.html": "mine"})
    Path("dumps/1.json").unlink()
    assert run("build", "dumps").exit_code == 0
    assert [path for path in tree(site) if path.startswith(("a/", "CNAME"))] in (
        ["CNAME", "a/b/mine.html"],
        ["a/b/mine.html", "CNAME"],
    )
    assert not (site / "a/b/pull").exists()


@pytest.mark.parametrize("name", ["index.html", "acme"])
def test_a_clash_is_refused_before_anything_is_written(name):
    write(Path("site"), **{name: "mine"})
    result = run("build", write(Path("dumps"), pull(1)))
    assert (result.exit_code, f"{name} is in the way" in result.stderr) == (1, True)
    assert tree("site") == {name: b"mine"}


@posix_only
def test_nothing_outside_is_touched_through_the_manifest_or_a_link():
    site, outside = build(pull(1)), write(Path("outside").resolve(), keep="mine")
    (site / "door").symlink_to(outside)
    with (site / ".pullbook-files").open("a") as manifest:
        manifest.write(f"../outside/keep\n{outside}/keep\ndoor/keep\n")
    assert run("build", "dumps").exit_code == 0
    (site / "a").symlink_to(outside)
    assert run("build", write(Path("more"), pull(1, repo="a/b"))).exit_code == 1
    assert tree(outside) == {"keep": b"mine"}


@posix_only
@pytest.mark.parametrize(("fault", "status", "said"), FAULTS.values(), ids=FAULTS)
@pytest.mark.parametrize("is_first", [True, False], ids=["first build", "rebuild"])
def test_after_a_fault_no_page_is_half_written_and_the_next_build_is_right(fault, status, said, is_first):
    old = {} if is_first else tree(build(many("Old")[:100]))
    assert run("build", write(Path("dumps"), many("New")), "-o", "clean").exit_code == 0
    new = tree("clean")
    script = FAULTY.format(fault=fault, step="fstat" if is_first else "replace")
    command = [sys.executable, "-c", script, "build", "dumps", "--jobs", "2"]
    result = subprocess.run(command, capture_output=True, text=True, start_new_session=True, timeout=120)
    assert (result.returncode, said in result.stderr, "Traceback" in result.stderr) == (
        status,
        True,
        False,
    ), result.stderr
    left = {path: data for path, data in tree("site").items() if not path.startswith(".")}
    assert left != {path: data for path, data in new.items() if not path.startswith(".")}
    assert all(data in (old.get(path), new.get(path)) for path, data in left.items())
    assert run("build", "dumps").exit_code == 0
    assert tree("site") == new


def small_files():
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))


@posix_only
@pytest.mark.parametrize("arguments", [["export"], ["notes", "--milestone", "m"], ["build", "--no-cache"]])
def test_a_full_temporary_folder_gets_a_message(arguments):
    write(Path("dumps"), [pull(number, body="word " * 20_000) for number in range(1, 160)])
    command = [sys.executable, "-m", "pullbook", *arguments, "dumps"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=small_files)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("error: cannot write to the temporary folder")


@posix_only
def test_a_question_is_answered_when_the_disk_fills_under_the_cache():
    command = [sys.executable, "-m", "pullbook", "export", write(Path("dumps"), many("New"))]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=small_files)
    assert (result.returncode, result.stdout) == (0, run("export", "dumps", "--no-cache").stdout), (
        result.stderr
    )
    assert run("build", "dumps").exit_code == 0


def test_two_builds_into_one_folder_leave_one_whole_site():
    folders = write(Path("a"), many("First")), write(Path("b"), many("Second")[50:])
    builds = [subprocess.Popen([sys.executable, "-m", "pullbook", "build", folder]) for folder in folders]
    assert [each.wait() for each in builds] == [0, 0]
    winner = "a" if Path("site", REPO, "pull/1.html").exists() else "b"
    run("build", winner, "-o", "clean")
    assert tree("site") == tree("clean")
