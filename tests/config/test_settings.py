from pathlib import Path

import pytest
from dumps import SAMPLES, build, pull, run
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
