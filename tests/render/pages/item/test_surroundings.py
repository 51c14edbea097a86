from dumps import REPO, at, build, commit, event, inline, issue, pull
from sites import broken_links, html

GITHUB = f"https://github.com/{REPO}"
OWN, SHARED, MERGE, UNKNOWN = (
    digits.ljust(40, "0") for digits in ("abc1234", "bcd2345", "feed123", "dead123")
)


def with_commits(*others):
    merge = event("merged", "ben", at(5), commit_id=MERGE)
    push = event("head_ref_force_pushed", "ana", at(3), commit_id=OWN)
    first = pull(
        1,
        commit(OWN),
        commit(SHARED),
        push,
        merge,
        comments=[inline("ben", at(2), id=41)],
        merged_at=at(5),
        merge_commit_sha=MERGE,
    )
    site = build(first, pull(2, commit(SHARED)), *others)
    assert broken_links(site) == []
    return site / REPO


def hrefs(page, selector):
    return [link.attributes["href"] for link in html(page).css(selector)]


def test_a_hash_in_an_event_is_local_where_the_site_has_the_commit():
    events = [
        event("referenced", "ana", at(2), commit_id=OWN),
        event("referenced", "ana", at(3), commit_id=UNKNOWN),
        event("closed", "ben", at(5), commit_id=MERGE),
    ]
    folder = with_commits(issue(3, *events, closed_at=at(5)))
    assert hrefs(folder / "issues/3.html", ".ev li a, .sha") == [
        "../pull/1.html#commit-abc1234",
        f"{GITHUB}/commit/{UNKNOWN[:12]}",
        "../pull/1.html",
    ]
    assert hrefs(folder / "pull/1.html", ".push .sha") == ["#commit-abc1234"]
    assert hrefs(folder / "pull/1.html", ".merged .sha") == [f"{GITHUB}/commit/{MERGE[:12]}"]


def test_each_way_to_write_a_commit_or_a_place_is_local_where_the_site_has_it():
    expected = {
        f"pull/1/commits/{OWN}": "1.html#commit-abc1234",
        "pull/1/changes/ABC1234/": "1.html#commit-abc1234",
        f"pull/2/commits/{SHARED}": "2.html#commit-bcd2345",
        f"pull/2/commits/{OWN}": "1.html#commit-abc1234",
        f"commit/{SHARED}?w=1": "1.html#commit-bcd2345",
        f"pull/1/commits/{OWN}#r41": "1.html#discussion_r41",
        "pull/1#issue-99": "1.html",
        "pull/1?w=1": "1.html",
        f"pull/1/commits/{UNKNOWN}": None,
        f"pull/1/commits/{OWN}#diff-12R3": None,
        f"commit/{OWN}#r42": None,
        "pull/1/commits": None,
        "pull/1#issuecomment-99": None,
    }
    folder = with_commits(pull(3, body=" ".join(f"[link]({GITHUB}/{path})" for path in expected)))
    assert hrefs(folder / "pull/3.html", ".prose a") == [
        local or f"{GITHUB}/{path}" for path, local in expected.items()
    ]


def test_the_commit_of_a_merge_event_leads_to_its_pull_request_though_the_record_names_a_trial_merge():
    merged = pull(
        1, event("merged", "ben", at(5), commit_id=MERGE), merged_at=at(5), merge_commit_sha=UNKNOWN
    )
    site = build(merged, pull(2, body=f"Since {MERGE}."))
    assert hrefs(site / REPO / "pull/2.html", ".prose a") == ["1.html"]


def test_an_address_is_local_with_http_www_or_top():
    body = f"http://github.com/{REPO}/pull/1 www.github.com/{REPO}/pull/2 {GITHUB}/pull/1#top"
    folder = with_commits(pull(3, body=body))
    assert hrefs(folder / "pull/3.html", ".prose a") == ["1.html", "2.html", "1.html"]


def test_digits_alone_are_a_hash_only_where_the_site_has_that_commit():
    page = (
        build(pull(1, commit("6433175".ljust(40, "f")), body="ACK 6433175, 7654321")) / REPO / "pull/1.html"
    )
    assert html(page).css_first(".prose p").inner_html == (
        'ACK <a href="#commit-6433175"><code>6433175</code></a>, 7654321'
    )


def test_the_link_of_a_diagram_stays_on_github():
    comment = inline("ben", at(2), id=41) | {"body": "```mermaid\ngraph TD\n```"}
    site = build(pull(1, comments=[comment], body="```stl\nsolid\n```"))
    assert hrefs(site / REPO / "pull/1.html", ".diagram a") == [
        f"{GITHUB}/pull/1",
        f"{GITHUB}/pull/1#discussion_r41",
    ]
