from pathlib import Path

from browsers import ChromiumTab
from dumps import run
from search_cases import check, write_project
from searching import matching


def test_the_page_finds_what_the_terminal_finds(visit):
    assert run("build", *write_project()).exit_code == 0
    tab = ChromiumTab(visit(f"{Path('site').resolve().as_uri()}/", "search.html"))
    check(lambda query: matching(tab, query))
