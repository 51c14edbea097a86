from dumps import SAMPLES

import pullbook


def test_search_finds_linked_items_by_number_and_title(visit, tmp_path):
    from playwright.sync_api import expect

    pullbook.build([SAMPLES], tmp_path / "site")
    page = visit(f"{(tmp_path / 'site').as_uri()}/", "search.html?q=%23280")
    found = page.locator("#linked li div > a")
    expect(found).to_have_text(["CI: Test conda-based workflows"])
    expect(page.locator("#linked h2")).to_contain_text("not in the dumps")
    for query, titles in {
        "actions/setup-python#961": ["actions/setup-python#961"],
        "381": [],
        "WORKFLOWS cond": ["CI: Test conda-based workflows"],
        "conda is:merged": [],
        "https://github.com/NVIDIA/cuda-python/pull/379#issuecomment-1": ["NVIDIA/cuda-python#379"],
        '"workflows conda"': [],
    }.items():
        page.fill("#q", query)
        expect(found).to_have_text(titles)
