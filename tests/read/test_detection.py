import gzip
import json
import random
from pathlib import Path

import pytest
from dumps import pull, rest_pull, run, write
from mutations import mutated, seeds, through_every_command
from read.samples import BACKUP, warnings_for


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        (BACKUP[:200], "cut off"),
        ('{"number": 1, "draft": fal', "cut off"),
        ('{"number": 1,', "cut off"),
        ('{"number": 1,\n}\n', "trailing comma at line 1. Remove the comma"),
        (f"[{BACKUP},]", "trailing comma"),
        ('{"number": 1]', "broken at line 1, column 13"),
        ('{"format": "pullbook fetch", "version": "1"}', '"version" is "1", not the number 1'),
        ('{"format": "pullbook fetch"}', '"version" is null'),
        ('{"format": "pullbook fetch", "version": 2}', "Upgrade pullbook"),
        ('Unknown JSON field: "x"\nAvailable fields:', "error message from gh"),
        ("HTTP 504: We couldn't respond in time", "(HTTP 504). GitHub ran out of time"),
        ('{"message": "Not Found", "documentation_url": "x"}', "Not Found"),
        ('{"name": "left-pad"}', "no pull request or issue"),
        ("[" * 100_000, "nested"),
        (gzip.compress(BACKUP.encode())[:-30], "damaged or cut off"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"{}")))), "nested over 3"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_bad_file_is_named_with_its_cause_and_the_rest_is_read(data, cause):
    (warning,) = warnings_for(**{"bad.json": data})
    assert "bad.json" in warning
    assert cause in warning


def test_a_misshapen_entry_costs_only_itself(tmp_path):
    result = run("export", write(tmp_path, [rest_pull(1), rest_pull(2, title=["no"]), rest_pull(3)]))
    assert [json.loads(line)["number"] for line in result.stdout.splitlines()] == [1, 3]
    assert "its entry 2 is misshapen" in result.stderr


@pytest.mark.parametrize(
    ("dump", "fault"),
    [
        (rest_pull(2, title=["no"]), 'is misshapen (its "title" has the wrong kind of value)'),
        (rest_pull(2, user=[1]), "is misshapen (a field has the wrong kind of value)"),
        (pull(2, "commented"), "is misshapen (a field has the wrong kind of value)"),
        (rest_pull(2) | {"labels": [{}]}, 'lacks the field "name"'),
    ],
)
def test_what_is_wrong_with_an_entry_is_said_in_plain_words(dump, fault):
    (warning,) = warnings_for(**{"bad.json": dump})
    assert warning.endswith(f"its entry 2 {fault} and was skipped. Make the dump again.")


def test_a_milestone_of_which_nothing_is_known_builds():
    assert run("build", write(Path("dumps"), pull(1, milestone={"id": 5}))).exit_code == 0


def test_damaged_dumps_of_every_format_are_built_and_exported_or_warned_of():
    chance, originals = random.Random(1), seeds()
    files = {f"{n}.json": mutated(chance.choice(originals), chance, n) for n in range(160)}
    result = through_every_command(write(Path("dumps"), **files), Path())
    assert result.exit_code == 0
    assert "warning:" in result.stderr
