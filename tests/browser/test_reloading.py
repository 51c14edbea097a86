"""Under `pullbook serve`, an open page follows the edits."""

from pathlib import Path

from dumps import REPO, pull, write
from running_server import served


def test_a_page_reloads_shows_a_mistake_and_comes_back(open_tab):
    write(Path("dumps"), pull(1, title="Add a gear"))
    with served("dumps") as address:
        tab = open_tab(address, f"{REPO}/pull/1", tolerate=["status of 500"])
        for settings, shown in (
            ('title = "Gears"', "Gears"),
            ("titel = 1", "titel"),
            ('title = "Cogs"', "Cogs"),
        ):
            Path("pullbook.toml").write_text(settings)
            tab.until("text => document.body?.innerText.includes(text)", shown)
        tab.go("about:blank")  # or it would go on asking a server that has stopped
