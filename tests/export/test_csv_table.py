import csv
from pathlib import Path

from dumps import pull, run, write


def test_a_csv_cell_is_never_a_formula():
    write(Path("dumps"), *(pull(n, title=f"{sign}cmd()") for n, sign in enumerate("=+-@", 1)))
    rows = csv.DictReader(run("export", "dumps", "--format", "csv").stdout.splitlines())
    assert [row["title"] for row in rows] == ["'=cmd()", "'+cmd()", "'-cmd()", "'@cmd()"]
