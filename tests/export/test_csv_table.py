import csv
from pathlib import Path

from dumps import at, issue, pull, run, write

from pullbook.export.csv_table import csv_lines


def test_a_csv_cell_is_never_a_formula():
    write(Path("dumps"), *(pull(n, title=f"{sign}cmd()") for n, sign in enumerate("=+-@", 1)))
    rows = csv.DictReader(run("export", "dumps", "--format", "csv").stdout.splitlines())
    assert [row["title"] for row in rows] == ["'=cmd()", "'+cmd()", "'-cmd()", "'@cmd()"]


def test_the_table_has_the_update_time_the_issue_type_and_whose_move_it_is():
    write(Path("dumps"), pull(1, draft=True), issue(2, type={"name": "=Bug"}, closed_at=at(3)))
    columns = ("updated_at", "issue_type", "waiting_on", "waiting_who", "waiting_since", "waiting_why")
    rows = csv.DictReader(run("export", "dumps", "--format", "csv").stdout.splitlines())
    assert [[row[name] for name in columns] for row in rows] == [
        [at(20), "", "author", "ana", at(1), "It is a draft"],
        [at(3), "'=Bug", "", "", "", ""],
    ]


def test_a_table_of_no_items_has_its_header():
    header, _ = run("export", write(Path("dumps"), pull(1)), "--format", "csv").stdout.splitlines()
    assert b"".join(csv_lines([])).decode().splitlines() == [header]
