from pathlib import Path

import pytest
from dumps import at, pull, rest_pull, run, write
from sites import text

LONG_AGO = "2022-03-10T12:00:00Z"


def backup(busy="backup", idle="backup"):
    old = rest_pull(1, "acme/idle", created_at=LONG_AGO, updated_at=LONG_AGO)
    write(Path(idle, "repositories/idle/pulls"), old | {"comment_data": []})
    write(Path(busy, "repositories/busy/pulls"), rest_pull(1, "acme/busy") | {"comment_data": []})


def now_of_idle(*arguments):
    result = run("build", *arguments, "--strict")
    assert result.exit_code == 0, result.stderr
    return text(Path("site/acme/idle/queue/index.html"), ".lead").partition("as of ")[2].rstrip(".")


@pytest.mark.parametrize("arguments", ["backup", "backup --repo acme/idle", "backup/repositories/idle"])
def test_now_is_when_the_backup_says_it_ran(arguments):
    backup()
    Path("backup/last_update").write_text(at(28) + "\n")
    assert now_of_idle(*arguments.split()) == "28 Mar 2025"
    assert text(Path("site/acme/idle/index.html"), ".recent-counts").startswith("Nothing")


@pytest.mark.parametrize("flags", ["", "--repo acme/idle"])
def test_without_a_record_the_repositories_share_the_last_change(flags):
    backup()
    assert now_of_idle("backup", *flags.split()) == "20 Mar 2025"


def test_unrelated_dumps_keep_their_own_time():
    backup(busy="dumps/new", idle="dumps/old")
    write(Path("dumps"), pull(1), last_update=at(28))
    Path("dumps/new/last_update").write_text(at(28))
    assert now_of_idle("dumps") == "10 Mar 2022"
