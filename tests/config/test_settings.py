from pathlib import Path

import pytest
from dumps import SAMPLES, at, build, pull, run, write
from sites import text

from pullbook.config.settings import find_settings_file, load_settings


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('titel = "x"', "did you mean `title`"),
        ("[exclude]\nrepos = []", "did you mean `exclude.repositories`"),
        ('bots = "x"', "`bots` must be a list, not text"),
        ('[exclude]\nusers = ["a", 2]', "entry 2 of `exclude.users` must be text, not a whole number"),
        ("quiet_days = 0", "`quiet_days` must be at least 1"),
        ("title = 2025-03-02", "`title` must be text, not a date"),
        ('git = "a\\u0000"', "null character"),
        ('dumps = ["a\\u0000"]', "`dumps` has a null character"),
        pytest.param(f'css = "{"x" * 300}"', "no file", id="too long a name"),
        pytest.param("bots = " + "[" * 2000, "nested too deeply", id="too deep"),
        ('[exclude]\nitems = ["12"]', "OWNER/REPO#12"),
        ('css = "none.css"', "no file"),
        ('views = ["is:open"]', "must be a table"),
        ('[views]\nBugs = " "', "the view 'Bugs' needs a name and a query"),
        ('[views]\nv2.0 = "milestone:2.0"', "each in quotes"),
        ('[views]\nBugs = "label:bug"\ntitle = "x"', "belongs above `[views]`"),
        ("title = ", "Invalid value"),
    ],
)
def test_a_mistake_in_the_settings_names_the_file_and_the_remedy(settings, said):
    Path("pullbook.toml").write_text(settings)
    result = run("build", SAMPLES)
    assert (result.exit_code, "pullbook.toml" in result.stderr, said in result.stderr) == (1, True, True), (
        result.stderr
    )


def test_settings_shape_the_site_and_flags_beat_them():
    Path("own.css").write_text("h1 { color: teal }")
    Path("pullbook.toml").write_text(
        'title = "A"\nintroduction = "Our **history**"\ncss = "own.css"\nbots = ["ana"]', "utf-16"
    )
    site = build(pull(1), flags=["--title", "B"])
    assert (text(site / "index.html", "h1"), text(site / "index.html", ".introduction strong")) == (
        "B",
        "history",
    )
    assert "teal" in (site / "_static/own.css").read_text()
    assert text(site / "_people/ana.html", "h1 small") == "bot"


@pytest.mark.parametrize("written", ['"saved"', '["saved"]'])
def test_the_nearest_settings_above_name_dumps_from_their_own_folder(written, monkeypatch):
    Path("project/src/deep").mkdir(parents=True)
    Path("pullbook.toml").write_text('dumps = "other"')
    Path("project/pullbook.toml").write_text(f"dumps = {written}")
    monkeypatch.chdir("project/src/deep")
    file = find_settings_file()
    assert Path(file) == Path("../../pullbook.toml")
    assert list(map(Path, load_settings(file).dumps)) == [Path("../../saved")]


@pytest.mark.parametrize(("words", "encoding"), [("版本", "gbk"), ("Привет", "cp1251"), ("café", "cp1252")])
@pytest.mark.parametrize(
    ("file", "content", "arguments"),
    [
        ("own.css", 'h1::after { content: "%s" }', ["build"]),
        ("own/home.html", "<p>%s</p>", ["build"]),
        ("release.yml", "changelog: {categories: [{title: %s, labels: ['*']}]}", ["build"]),
        ("notes.md", "# %s", ["notes", "--since", "2025-01-01", "--template", "notes.md"]),
    ],
)
def test_a_file_in_a_code_page_is_refused_rather_than_misread(file, content, arguments, words, encoding):
    write(Path("own"))
    Path("own.css").touch()
    Path("release.yml").write_text("changelog: {}")
    Path("pullbook.toml").write_text('css = "own.css"\ntemplates = "own"\nrelease_notes = "release.yml"')
    Path(file).write_text(content % words, encoding)
    result = run(*arguments, write(Path("dumps"), pull(1, merged_at=at(2))))
    assert result.exit_code == 1 and f"{Path(file)}: this is not text in UTF-8" in result.stderr


def test_settings_in_a_code_page_still_open_and_say_how_they_were_read():
    Path("pullbook.toml").write_text('title = "Café"', "cp1252")
    assert "read as Windows-1252" in run("build", write(Path("dumps"), pull(1))).stderr
    assert text("site/index.html", "h1") == "Café"
