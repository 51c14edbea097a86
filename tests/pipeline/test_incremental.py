import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from dumps import REPO, SAMPLES, at, build, comment, commit, issue, pull, run, tree, write
from sites import LAST, NEXT, showcase

from pullbook.pipeline import preparing, scanning


def random_dump(chance, number):
    events = [commit(f"{chance.randint(1, 3)}abcdef")] * chance.randint(0, 1)
    for _ in range(chance.randint(0, 2)):
        said = chance.choice([f"See #{chance.randint(1, 8)}", "2abcdef is it", "Ask @ben", "Plain words"])
        events.append(comment(chance.choice(["ben", "x", "x[bot]"]), at(chance.randint(2, 27)), said))
    return chance.choice([pull, pull, issue])(
        number,
        *events,
        repo=chance.choice([REPO, REPO, REPO, "acme/Widget", "acme/other"]),
        title=chance.choice(["One", "Two", f"Backport #{chance.randint(1, 8)}"]),
        body=chance.choice(["", f"Fixes #{chance.randint(1, 8)}"]),
        author=chance.choice(["ana", "ben"]),
        base=chance.choice(["main", "1.x"]),
        labels=chance.sample(["bug", "P0", "backport 1.x"], chance.randint(0, 2)),
        milestone=chance.choice([None, LAST, NEXT, NEXT | {"title": "Renamed"}]),
        merged_at=chance.choice([None, at(28)]),
    )


def written(*arguments):
    return int(re.search(r"Wrote (\d+)", run("build", "dumps", *arguments).stderr)[1])


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_an_incremental_build_equals_a_clean_one(seed):
    chance = random.Random(seed)
    write(Path("dumps"), *(random_dump(chance, number) for number in range(1, 7)))
    write(Path("mine"))
    for step in range(10):
        file = Path("dumps", f"{chance.randint(1, 8)}.json")
        match chance.choice(["edit", "edit", "edit", "remove", "settings", "template", "vandalise"]):
            case "edit":
                write(file.parent, **{file.name: random_dump(chance, chance.randint(1, 8))})
            case "remove":
                file.unlink(missing_ok=True)
            case "settings":
                options = [
                    'title = "T"',
                    'bots = ["ben"]',
                    'templates = "mine"',
                    '[exclude]\nusers = ["ben"]',
                ]
                Path("pullbook.toml").write_text(chance.choice(options))
            case "template":
                Path("mine/list.html").write_text(
                    f'{{% extends "default/list.html" %}}{{% block footer %}}{step}{{% endblock %}}'
                )
            case "vandalise" if step:
                first, second = chance.sample(sorted(Path("site").rglob("*.html")), 2)
                first.write_bytes(first.read_bytes()[::-1])
                second.unlink()
        assert (
            run("build", "dumps").exit_code
            == run("build", "dumps", "--no-cache", "-o", f"clean{step}").exit_code
            == 0
        )
        assert tree("site") == tree(f"clean{step}")


def test_only_changed_files_are_written():
    build(*showcase())
    assert written() == 0
    write(Path("dumps"), **{"1.json": showcase()[1] | {"events": []}})
    assert 0 < written() < 25


def test_a_fresh_checkout_reads_and_renders_nothing_again(monkeypatch):
    build(pull(1, comment("ben", at(2))))
    for folder in ("dumps", "site"):
        os.rename(folder, "old")
        shutil.copytree("old", folder, copy_function=shutil.copyfile)
        shutil.rmtree("old")
    monkeypatch.setattr(scanning, "read_dump", None)
    monkeypatch.setattr(preparing, "assemble", None)
    assert written() == 0


def change_rows(file, statement):
    with sqlite3.connect(file) as db:
        db.executescript(statement)
    db.close()


DAMAGE = {
    "noise": lambda file: file.write_bytes(random.Random(1).randbytes(9000)),
    "cut off": lambda file: file.write_bytes(file.read_bytes()[:20_000]),
    "flipped text": lambda file: file.write_bytes(file.read_bytes().replace(b"backport", b"backfire")),
    "zeroed middle": lambda file: file.write_bytes(
        (data := file.read_bytes())[:12_288] + bytes(20_480) + data[32_768:]
    ),
    "lost rows": lambda file: change_rows(file, "DELETE FROM blobs WHERE key LIKE 'blob%'"),
    "foreign": lambda file: change_rows(file, "DROP TABLE blobs; CREATE VIEW blobs AS SELECT 1 AS key"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_or_foreign_cache_is_ignored(damage):
    run("build", SAMPLES)
    clean = tree("site")
    shutil.rmtree("site")
    damage(next(Path(".pullbook-cache").glob("*.sqlite")))
    assert run("build", SAMPLES, "--strict").exit_code == 0
    assert tree("site") == clean


@pytest.mark.parametrize("method", ["spawn", "fork"] if os.name == "posix" else ["spawn"])
def test_the_bytes_depend_on_no_worker_locale_zone_or_hash_seed(method):
    dumps = [*showcase(), *(pull(n, comment("ben", at(2), "*Some* words " * 50)) for n in range(200, 750))]
    expected = tree(build(*dumps, flags=["--jobs", 1]))
    script = f"import multiprocessing as m, pullbook.cli as c; m.set_start_method({method!r}); c.main()"
    environment = os.environ | {
        "TZ": "Pacific/Kiritimati",
        "LC_ALL": "C",
        "PYTHONHASHSEED": "7",
        "PYTHONUTF8": "0",
    }
    command = [sys.executable, "-c", script, "build", Path("dumps").resolve(), "-o", "other", "--jobs", "3"]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    assert tree("other") == expected


def test_a_small_input_starts_no_worker(monkeypatch):
    monkeypatch.setattr("pullbook.pipeline.workers._start", None)
    assert run("build", SAMPLES, "--jobs", 4).exit_code == 0


def test_a_new_comment_changes_only_the_search_files_of_its_item_and_its_words():
    def search_files(*added):
        said = [comment("ben", at(2), "Words from all over the alphabet."), *added]
        return tree(build(pull(1, *said), *(pull(n, body=f"zebra {n}") for n in range(2, 200))) / "_search")

    before, after = search_files(), search_files(comment("ben", at(3), "zebra"))
    changed = [path for path in after if after[path] != before[path]]
    assert sorted(changed) == ["items.js", "terms/11-0.js", "text/0.js"]
    assert len(after) < 80
