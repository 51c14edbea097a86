"""What has been released, and so is promised. Add to the lists here; never change or remove an entry."""

import inspect
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import click
import pytest
import yaml
from dumps import REPO, ROOT, SAMPLES, at, build, comment, event, inline, issue, pull, review, run, write
from sites import html, showcase, text

import pullbook
from pullbook.cli import commands

READING_FLAGS = "--config= --repo= --assume-repo= --git="
FLAGS = {  # "=" marks those that take a value
    "build": f"{READING_FLAGS} -o= --output= --strict --open --title= --base-url= --jobs= --cache-dir="
    " --no-cache --refuse-private",
    "export": f"{READING_FLAGS} --format= -o= --output= --item=",
    "notes": f"{READING_FLAGS} --milestone=",
    "why": READING_FLAGS,
    "fetch": "-o= --output= --api-url= --since= --full --attachments --pause-on-quota --refuse-private",
}
FUNCTIONS = {"load": ["paths"], "build": ["paths", "output"]}

ACTION_DEFAULTS = {
    "dumps": None,
    "fetch": None,
    "since": None,
    "full": "false",
    "attachments": "false",
    "token": "${{ github.token }}",
    "git": None,
    "title": None,
    "base-url": None,
    "strict": "false",
    "allow-private": "false",
    "upload": "true",
}
ACTION_OUTPUTS = {"site"}

EVERY_SETTING = """
title = "Widget history"
introduction = "What changed."
base_url = "https://pages.test/widget/"
css = "theme.css"
templates = "mine"
release_notes = "release.yml"
bots = ["robot"]
priority_labels = ["now"]
blocked_labels = ["needs design"]

[exclude]
repositories = ["acme/internal"]
items = ["acme/widget#2"]
comments = ["issuecomment-5"]
users = ["spammer"]
"""

BLOCKS = {
    "base.html": "title head header footer",
    "home.html": "introduction counts repositories milestones recent labels activity",
    "repository.html": "counts activity milestones waiting metrics strays labels recent",
    "milestone.html": "verdict waiting charts moves notes metrics list",
    "label.html": "milestones metrics list",
    "person.html": "waiting reviewed list",
    # Every page fills the base's `content`, so only a page's template can override it.
    "item.html": "content heading strip timeline files sidebar",
}
PAGE_OF_TEMPLATE = {
    "base.html": "sources.html",
    "home.html": "index.html",
    "repository.html": f"{REPO}/index.html",
    "milestone.html": f"{REPO}/milestone/2.html",
    "label.html": f"{REPO}/labels/bug.html",
    "person.html": "_people/ben.html",
    "item.html": f"{REPO}/pull/1.html",
}

SITE_PATHS = "index.html search.html sources.html 404.html sitemap.xml _people/ana.html"
REPO_PATHS = """
    index.html feed.xml items.csv pull/1.html issues/4.html
    pulls/index.html issues/index.html milestones/index.html labels/index.html backports/index.html
    milestone/2.html milestone/none.html labels/bug.html labels/none.html
"""
LABEL_SLUGS = {
    "cuda.core": "cuda.core",
    "CI/CD": "ci-cd_3c26e7a5b7",
    "index": "index_1bc04b5291",
    "none": "none_140bedbf9c",
}
REPO_FOLDERS = {"acme/.github": "acme/~.github", "acme/con": "acme/~con", "acme/etc.": "acme/etc.~"}

RECORD_KEYS = """
    schema repo number type url title body author state created_at merged_at closed_at captured_at
    base head merged_by merge_commit labels assignees reviewers milestone closes backport_of reverts
    inferred gaps metrics timeline
"""
METRIC_KEYS = "first_response first_review to_merge to_close in_draft precision"
EVENT_KEYS = "kind anchor actor at inferred"
EVENT_DETAILS = """
    candidates comments reason body edited reactions links verdict path line resolved outdated review
    sha message authors repo before label milestone subject from to ref note
"""
CSV_COLUMNS = """
    schema repo number type url title author state created_at merged_at closed_at captured_at
    base head merged_by merge_commit labels assignees reviewers milestone closes backport_of reverts
    inferred first_response first_review to_merge to_close in_draft precision
"""
DATABASE_COLUMNS = {
    "items": """
        id schema repo number type url title body author state issue_type created_at updated_at merged_at
        closed_at captured_at base head merged_by merge_commit landed_as released_in milestone
        milestone_number labels assignees reviewers closes backport_of reverts waiting_on waiting_who
        waiting_since waiting_why first_response first_review to_merge to_close in_draft precision
        additions deletions files inferred gaps
    """,
    "events": """
        id item_id thread_id kind anchor actor at inferred reason candidates body edited reactions links
        verdict review path line resolved outdated sha before_sha commit_repo message authors label
        milestone subject changed_from changed_to ref note
    """,
    "labels": "item_id name",
    "relations": "item_id kind target_repo target_number target_id inferred evidence",
    "items_fts": "title body",
    "events_fts": "body message",
}


def missing(promised, present):
    return [name for name in promised.split() if name not in present]


def missing_files(folder, paths):
    return [path for path in paths if not (folder / path).is_file()]


@pytest.mark.parametrize("name", FLAGS)
def test_each_command_takes_its_flags(name):
    options = [each for each in commands.get_command(None, name).params if isinstance(each, click.Option)]
    flags = [flag if option.is_flag else f"{flag}=" for option in options for flag in option.opts]
    assert missing(FLAGS[name], flags) == []


@pytest.mark.parametrize("flag", ["-h", "--help", "--version"])
def test_the_program_describes_itself(flag):
    assert run(flag).exit_code == 0


@pytest.mark.parametrize(("name", "promised"), FUNCTIONS.items())
def test_each_function_takes_its_parameters_by_position_or_name_and_needs_no_others(name, promised):
    signature = inspect.signature(getattr(pullbook, name))
    named = {parameter: parameter for parameter in promised}
    assert signature.bind(*promised).arguments == signature.bind(**named).arguments == named


def test_the_action_has_its_inputs_and_outputs_and_requires_none():
    action = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))
    defaults = {name: each.get("default") for name, each in action["inputs"].items()}
    assert ACTION_DEFAULTS.items() <= defaults.items()
    assert [name for name, each in action["inputs"].items() if each.get("required")] == []
    assert action["outputs"].keys() >= ACTION_OUTPUTS


def test_settings_with_every_key_build_without_a_warning():
    Path("pullbook.toml").write_text(EVERY_SETTING)
    Path("theme.css").write_text("h1 { color: teal }")
    Path("release.yml").write_text("changelog: {categories: [{title: All, labels: ['*']}]}")
    Path("mine").mkdir()
    dumps = (
        pull(1, comment("ben", at(2), id=5)),
        pull(2, comment("spammer", at(2))),
        pull(1, repo="acme/internal"),
    )
    assert text(build(*dumps, flags=["--strict"]) / "index.html", "h1") == "Widget history"


def extending(template, blocks):
    """A template that writes a line before each of these blocks, using every promised variable."""
    variables = '{{ site.title }} {{ path }} {{ href("sources.html") }}'
    source = '{% extends "default/' + template + '" %}'
    for block in blocks:
        source += "{% block " + block + " %}"
        source += f"[{template} {block}: {variables}]"
        source += "{{ super() }}{% endblock %}"
    return source


@pytest.fixture(scope="module")
def own_site(tmp_path_factory):
    """A site with a base URL, in which every promised block is overridden."""
    folder = tmp_path_factory.mktemp("own")
    write(folder / "mine", **{name: extending(name, blocks.split()) for name, blocks in BLOCKS.items()})
    settings = folder / "pullbook.toml"
    settings.write_text('title = "Ours"\ntemplates = "mine"\nbase_url = "https://pages.test/"')
    dumps = write(folder / "dumps", *showcase())
    result = run("build", dumps, "-o", folder / "site", "--config", settings, "--no-cache")
    assert result.exit_code == 0, result.stderr
    return folder / "site"


@pytest.mark.parametrize("template", BLOCKS)
def test_each_block_can_be_overridden_and_sees_the_promised_variables(own_site, template):
    path = PAGE_OF_TEMPLATE[template]
    page = (own_site / path).read_text("utf-8")
    variables = f"Ours {path} {'../' * path.count('/')}sources.html"
    unseen = [block for block in BLOCKS[template].split() if f"[{template} {block}: {variables}]" not in page]
    assert unseen == []


def test_the_promised_urls_exist(own_site):
    assert missing_files(own_site, SITE_PATHS.split()) == []
    assert missing_files(own_site / REPO, REPO_PATHS.split()) == []


def test_names_become_the_promised_paths():
    first = pull(1, labels=LABEL_SLUGS, milestone={"title": "someday"})
    site = build(first, *(pull(1, repo=repo) for repo in REPO_FOLDERS))
    assert missing_files(site / REPO / "labels", [f"{slug}.html" for slug in LABEL_SLUGS.values()]) == []
    assert missing_files(site / REPO, ["milestone/someday.html"]) == []
    assert missing_files(site, [f"{folder}/pull/1.html" for folder in REPO_FOLDERS.values()]) == []


def test_a_repositorys_earlier_name_redirects():
    site = build(pull(1, repo="acme/old", repo_id=7, updated_at=at(2)), pull(2, repo_id=7))
    target = html(site / "acme/old/pull/1.html").css_first("link[rel=canonical]").attributes["href"]
    assert (site / "acme/old/pull" / target).resolve() == site / REPO / "pull/1.html"


def test_item_pages_have_githubs_anchors():
    said = comment("ben", at(2), id=1)
    closed = event("closed", "ben", at(3), id=2)
    site = build(
        pull(1, said, closed, review("cy", at(4), id=3), comments=[inline("cy", at(5), id=4)]),
        issue(2, said, closed),
    )
    for path, anchors in {
        "pull/1.html": "issuecomment-1 event-2 pullrequestreview-3 discussion_r4",
        "issues/2.html": "issuecomment-1 event-2",
    }.items():
        assert missing(anchors, [node.id for node in html(site / REPO / path).css("[id]")]) == []


@pytest.fixture
def varied_dumps():
    """Between them, these have every detail of an event."""
    sha = "a" * 40
    rare = pull(
        1,
        comment("ben", at(2), updated_at=at(3)),
        event("renamed", "ana", at(3), rename={"from": "Before", "to": "After"}),
        event("referenced", "ana", at(4), commit_id=sha, commit_url=f"https://github.com/a/b/commit/{sha}"),
        event("locked", "ana", at(5), lock_reason="resolved"),
    )
    return [SAMPLES, ROOT / "tests/fixtures/fetched-v1", write(Path("dumps"), rare)]


def exported(*paths):
    return [json.loads(line) for line in run("export", *paths, "--format", "jsonl").stdout.splitlines()]


def test_the_export_has_the_promised_keys(varied_dumps):
    records = exported(*varied_dumps)
    for record in records:
        assert missing(RECORD_KEYS, record) == []
        assert missing(METRIC_KEYS, record["metrics"]) == []
        assert record["schema"] == 1

    def shared_keys(objects):
        return set.intersection(*map(set, objects))

    events = [each for record in records for each in record["timeline"]]
    events += [reply for thread in events for reply in thread.get("comments", ())]
    milestones = [record["milestone"] for record in records if record["milestone"]]
    assert missing(EVENT_KEYS, shared_keys(events)) == []
    assert missing(EVENT_DETAILS, set().union(*events)) == []
    assert missing("number title", shared_keys(milestones)) == []
    assert missing("key reason", shared_keys(gap for record in records for gap in record["gaps"])) == []
    assert missing("text url", shared_keys(link for each in events for link in each.get("links", ()))) == []


def test_the_export_is_sorted_and_load_yields_the_same():
    records = exported(SAMPLES)
    assert [record["number"] for record in records] == [289, 381, 1511, 2733, 3125]
    assert records[0]["captured_at"] == "2026-11-14T10:04:43Z"
    assert records == list(pullbook.load([SAMPLES]))


def test_the_database_has_the_promised_tables_and_columns():
    run("export", SAMPLES, "--format", "sqlite", "-o", "history.db")
    with closing(sqlite3.connect("history.db")) as db:
        for table, promised in DATABASE_COLUMNS.items():
            columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])]
            assert missing(promised, columns) == []


def test_a_markdown_export_has_the_promised_paths():
    run("export", write(Path("dumps"), pull(1), issue(2)), "--format", "markdown", "-o", "texts")
    assert missing_files(Path("texts", REPO), ["pull/1.md", "issues/2.md"]) == []


def test_csv_columns_keep_their_places():
    promised = CSV_COLUMNS.split()
    header = run("export", SAMPLES, "--format", "csv").stdout.splitlines()[0]
    assert header.split(",")[: len(promised)] == promised
