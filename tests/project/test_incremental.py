import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, SAMPLES, at, build, comment, commit, issue, pull, run, tree, write
from sites import LAST, NEXT, showcase

from pullbook.project import prepare as preparing
from pullbook.project import write as writing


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


class Project:
    """Dumps, settings, templates and a clone, with a method for each way in which they change."""

    def __init__(self, chance, has_clone):
        self.chance = chance
        self.clone = Repository()
        self.clone.commit("The start", {"gear.c": "teeth\n"})
        self.has_clone = has_clone
        self.step = 0
        write(Path("dumps"), *(random_dump(chance, number) for number in range(1, 7)))
        write(Path("mine"), **{"list.html": self._template("list.html")})
        self._configure("")

    def edit_a_dump(self):
        self._save(random_dump(self.chance, self.chance.randint(1, 8)))

    def remove_a_dump(self):
        Path("dumps", f"{self.chance.randint(1, 8)}.json").unlink(missing_ok=True)

    def add_a_bot(self):
        login = self.chance.choice(["ana", "ben", "x"])
        self._save(issue(20 + self.step, comment(f"{login}[bot]", at(3))))

    def advance_the_newest_date(self):
        later = f"2025-{4 + self.step // 3:02}-{10 + self.step}T10:00:00Z"
        self._save(pull(20 + self.step, comment("ben", later), updated_at=later))

    def change_a_setting(self):
        self._configure(self.chance.choice(['title = "T"', 'bots = ["ben"]', '[exclude]\nusers = ["ben"]']))

    def edit_a_template(self):
        name = self.chance.choice(["list.html", "item.html", "month.html"])
        Path("mine", name).write_text(self._template(name))

    def move_a_template(self):
        file = self.chance.choice(sorted(Path("mine").rglob("*.html")))
        folder = Path("mine") if file.parent.name == "unused" else write(Path("mine/unused"))
        file.replace(folder / file.name)

    def add_a_commit(self):
        self.clone.commit(
            f"A change (#{self.chance.randint(1, 8)})", author=self.chance.choice(["Ana", "Cy"])
        )

    def add_a_tag(self):
        self.clone.tag(f"v1.{self.step}.0")

    def spoil_the_site(self):
        first, second = self.chance.sample(sorted(Path("site").rglob("*.html")), 2)
        first.write_bytes(first.read_bytes()[::-1])
        second.unlink()

    def _save(self, dump):
        write(Path("dumps"), **{f"{self.chance.randint(1, 8)}.json": dump})

    def _template(self, name):
        return f'{{% extends "default/{name}" %}}{{% block footer %}}{self.step}{{% endblock %}}'

    def _configure(self, setting):
        git = f'git = "{REPO}=clone"' if self.has_clone else ""
        Path("pullbook.toml").write_text(f'templates = "mine"\n{git}\n{setting}')


CHANGES = [method for name, method in vars(Project).items() if not name.startswith("_")]


QUESTIONS = [
    ("export", "dumps"),
    ("export", "dumps", "--format", "markdown", "--item", f"{REPO}#3"),
    ("notes", "dumps", "--since", "2025-01-01"),
    ("notes", "dumps", "--milestone", "1.0", "--repo", REPO),
    ("digest", "dumps", "--since", "2025-03-01"),
    ("why", "gear.c:1", "dumps", "--git", f"{REPO}=clone"),
]


def answer(*arguments):
    result = run(*arguments)
    return result.exit_code, result.stdout, re.findall("^(?:warning|error): .*", result.stderr, re.MULTILINE)


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_builds_and_answers_equal_those_without_a_cache(seed):
    project = Project(random.Random(seed), has_clone=seed % 2 == 0)
    changes = [*CHANGES, *[Project.edit_a_dump] * 4]
    project.chance.shuffle(changes)
    assert run("build", "dumps").exit_code == 0
    for change in changes:
        project.step += 1
        change(project)
        if project.chance.random() < 0.5:  # a question may be the first to see the change
            question = project.chance.choice(QUESTIONS)
            assert answer(*question) == answer(*question, "--no-cache"), (change.__name__, question)
        clean = f"clean{project.step}"
        assert run("build", "dumps").exit_code == 0
        assert run("build", "dumps", "--no-cache", "-o", clean).exit_code == 0
        assert tree("site") == tree(clean), change.__name__
        for question in project.chance.sample(QUESTIONS, 2):
            assert answer(*question) == answer(*question, "--no-cache"), (change.__name__, question)


def test_a_new_day_makes_no_finished_items_page_again(monkeypatch):
    build(pull(1, merged_at=at(5)), issue(2, state="closed", closed_at=at(5)), pull(3))
    made = []
    write_page = writing.write_page
    monkeypatch.setattr(
        writing, "write_page", lambda root, path, *rest: made.append(path) or write_page(root, path, *rest)
    )
    write(Path("dumps"), **{"later.json": pull(4, updated_at="2025-06-01T10:00:00Z")})
    build()
    item_pages = [path for path in made if re.search(r"/(pull|issues)/\d+\.html", path)]
    assert sorted(item_pages) == [f"{REPO}/pull/3.html", f"{REPO}/pull/4.html"]


def test_a_new_bot_prepares_only_the_items_that_it_is_in(monkeypatch):
    build(pull(1, comment("Helper", at(2))), pull(2, comment("ben", at(2))), pull(3, author="helper"))
    prepared = []
    assemble = preparing.assemble
    monkeypatch.setattr(
        preparing, "assemble", lambda entry, *rest: prepared.append(entry.number) or assemble(entry, *rest)
    )
    write(Path("dumps"), **{"other.json": pull(4, comment("helper[bot]", at(2)))})
    build()
    assert sorted(prepared) == [1, 3, 4]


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
    monkeypatch.setattr("pullbook.read.detection.read_dump", None)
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


def test_the_index_is_the_same_however_few_shards_are_gathered_at_once(monkeypatch):
    expected = tree(build(*showcase()))
    monkeypatch.setattr("pullbook.render.search.index._SHARDS_AT_ONCE", 5)
    assert run("build", "dumps", "--no-cache", "-o", "other").exit_code == 0
    assert tree("other") == expected


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_workers_are_forked_only_from_a_small_process():
    ballast = b"x" * 150_000_000  # in the parent, where it must not count
    script = "from pullbook.project.workers import _should_fork as forks; before = forks()\n"
    script += f"held = b'x' * {len(ballast)}; print(before, forks())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["True", "False"]


def test_a_small_input_starts_no_worker(monkeypatch):
    monkeypatch.setattr("pullbook.project.workers._start", None)
    assert run("build", SAMPLES, "--jobs", 4).exit_code == 0


def test_a_new_comment_changes_only_the_search_files_of_its_item_and_its_words():
    def search_files(*added):
        said = [comment("ben", at(2), "Words from all over the alphabet."), *added]
        return tree(build(pull(1, *said), *(pull(n, body=f"zebra {n}") for n in range(2, 200))) / "_search")

    before, after = search_files(), search_files(comment("ben", at(3), "zebra"))
    changed = [path for path in after if after[path] != before[path]]
    assert sorted(changed) == ["items.js", "terms/11-0.js", "text/0.js"]
    assert len(after) < 80


def said(*arguments):
    result = run("build", "dumps", *arguments)
    return result.exit_code, re.findall("^(?:warning|error|Read ).*?(?=Wrote|$)", result.stderr, re.MULTILINE)


def test_an_unchanged_site_is_not_planned_again_and_gets_the_same_warnings(monkeypatch):
    clone = Repository()
    clone.commit("The start")
    write(Path("dumps"), pull(1))
    flags = "--git", f"{REPO}=clone", "--job-summary", "summary.md"
    first = said(*flags)
    summary = Path("summary.md").read_text()
    Path("summary.md").unlink()
    assert "no tag reads as a version" in first[1][0]

    monkeypatch.setattr("pullbook.project.site.plan_site", None)
    assert said(*flags) == first
    assert Path("summary.md").read_text() == summary
    assert said(*flags, "--strict")[1][-1] == "error: 1 warning under --strict; nothing was written."


@pytest.mark.parametrize(
    ("setting", "file", "text"),
    [
        ("css", "own.css", "/* {} */"),
        ("release_notes", "release.yml", "changelog: {{categories: [{{title: {}, labels: ['*']}}]}}"),
    ],
)
def test_a_file_that_the_settings_name_takes_effect_at_once(setting, file, text):
    Path("pullbook.toml").write_text(f'{setting} = "{file}"')
    for word in ("Gears", "Springs"):
        Path(file).write_text(text.format(word))
        site = build(pull(1, merged_at=at(5), milestone=LAST))
        assert any(word in each.read_text() for each in [*site.rglob("*.css"), *site.rglob("*.html")])
