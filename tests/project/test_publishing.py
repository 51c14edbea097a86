from pathlib import Path

import pytest
from dumps import REPO, build, pull, run, write
from sites import text

SERVED = ["--base-url", "https://acme.github.io/widget/"]


def private_pull():
    dump = pull(1)
    dump["pull"]["base"]["repo"]["private"] = True
    return dump


@pytest.mark.parametrize(
    ("path", "output"), [("docs/dumps", "docs"), ("docs", "docs"), (".", "docs"), ("docs", ".")]
)
def test_dumps_inside_the_output_folder_are_refused(path, output):
    write(Path("docs/dumps"), pull(1))
    result = run("build", path, "-o", output)
    assert result.exit_code == 1
    assert "would be published" in result.stderr
    assert not Path(output, "index.html").exists()


@pytest.mark.parametrize(("real", "link"), [("dumps", "docs/dumps"), ("docs/dumps", "dumps")])
def test_a_link_does_not_hide_that_dumps_would_be_published(real, link):
    Path("docs").mkdir()
    Path(link).symlink_to(write(Path(real), pull(1)).resolve())
    assert "would be published" in run("build", link, "-o", "docs").stderr


def test_the_output_folder_may_lie_among_the_dumps():
    write(Path("dumps"), pull(1))
    assert [run("build", "dumps", "-o", "dumps/site", "--strict").exit_code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(("settings", "flags"), [("", SERVED), (f'base_url = "{SERVED[1]}"', [])])
def test_a_private_repository_is_not_built_to_be_served(settings, flags):
    Path("pullbook.toml").write_text(settings)
    result = run("build", write(Path("dumps"), private_pull()), *flags)
    assert (result.exit_code, Path("site").exists()) == (1, False)
    assert f"{REPO} is private" in result.stderr
    assert "allow_private" in result.stderr


def test_allow_private_lets_it_be_served_without_a_warning():
    Path("pullbook.toml").write_text("allow_private = true")
    assert (build(private_pull(), flags=[*SERVED, "--strict"]) / "sitemap.xml").exists()


def test_pages_for_local_reading_say_that_they_are_private():
    site = build(private_pull())
    for page in ("index.html", "search.html", f"{REPO}/pull/1.html"):
        assert text(site / page, ".private") == f"Private. These pages hold the private repository {REPO}."
    assert text(build(pull(1)) / "index.html", ".private") == ""


@pytest.mark.parametrize("left", [b"", b"\0" * 300])
def test_a_build_goes_on_after_a_power_cut_emptied_the_list_of_files(left):
    site = build(pull(1))
    (site / "CNAME").write_text("mine")
    listed = (site / ".pullbook-files").read_bytes()
    (site / ".pullbook-files").write_bytes(left)
    (site / "index.html").write_bytes(b"")
    assert run("build", "dumps", "--no-cache").exit_code == 0
    assert (site / ".pullbook-files").read_bytes() == listed
    assert "Change 1" in text(site / "index.html")
    assert (site / "CNAME").read_text() == "mine"


def test_an_export_removes_what_a_killed_one_left():
    write(Path("dumps"), pull(1))
    write(Path("out"), **{".a[1].db.123.tmp": "left", ".other.db.123.tmp": "not ours"})
    run("export", "dumps", "--format", "sqlite", "-o", "out/a[1].db")
    assert sorted(each.name for each in Path("out").iterdir()) == [".other.db.123.tmp", "a[1].db"]


def test_running_out_of_memory_ends_with_a_message(monkeypatch):
    def exhausted(*arguments):
        raise MemoryError

    monkeypatch.setattr("pullbook.merge.collection.merge_parts", exhausted)
    result = run("build", write(Path("dumps"), pull(1)))
    assert result.exit_code == 1
    assert "out of memory" in result.stderr
