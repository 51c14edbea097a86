"""Anchors, folds and the outline, in both browsers."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browsers import FirefoxTab
from dumps import REPO, at, build, comment, pull
from playwright.sync_api import expect

PAGE = f"{REPO}/pull/1.html"
LINK_TO_THREAD = "#issuecomment-22 .prose a"
SHOWN_COMMENTS = """() => [...document.querySelectorAll(".card, .reply")]
    .filter(comment => comment.checkVisibility()).map(comment => comment.id)"""


@pytest.fixture
def long_page(open_tab, long_site):
    return lambda rest="": open_tab(f"{long_site.as_uri()}/", PAGE + rest)


def scroll_to(tab, selector):
    tab.run("selector => document.querySelector(selector).scrollIntoView({ block: 'center' })", selector)
    tab.next_frames()
    return tab.top(selector)


def until_back_at(tab, selector, top):
    script = (
        "(selector, top) => Math.abs(document.querySelector(selector).getBoundingClientRect().top - top) < 2"
    )
    tab.until(script, selector, top)


def test_firefox_reaches_no_other_host(firefox, dead_end):
    tab = FirefoxTab(firefox)
    tab.go("data:text/html,<img src='http://elsewhere.invalid/a.png'>")
    tab.until("() => document.images[0].complete")
    assert "http://elsewhere.invalid/a.png" in dead_end.refused


def test_a_link_to_an_anchor_opens_its_fold(open_tab, address_of, showcase_site):
    open_tab(address_of(showcase_site), f"{PAGE}#issuecomment-21").until_on_screen("#issuecomment-21")


def test_a_link_reaches_into_a_comments_own_details_however_it_is_spelled(long_page):
    tab = long_page()
    anchor = tab.run("""() => document.querySelector(".prose details [id*=':']").id""")
    tab.run("anchor => { location.hash = encodeURIComponent(anchor); }", anchor)
    tab.until_on_screen(f"[id='{anchor}']")


@pytest.mark.parametrize("target", ["#issuecomment-21", "#commit-1a2b3c4"])
def test_a_link_to_a_comment_or_commit_shows_all_its_words(long_page, target):
    long_page(target).until_on_screen(f"{target} details > p")


def test_a_link_works_again_after_its_fold_was_closed(long_page):
    tab = long_page("#discussion_r41")
    tab.until_on_screen("#discussion_r41")
    tab.click(".thread > summary")
    tab.click(LINK_TO_THREAD)
    tab.until_on_screen("#discussion_r41")


def test_back_and_forward_keep_the_place_though_a_fold_opened_above(open_tab, address_of, long_site):
    tab = open_tab(address_of(long_site), PAGE)
    top = scroll_to(tab, LINK_TO_THREAD)
    tab.click(LINK_TO_THREAD)
    tab.until_on_screen("#discussion_r41")
    tab.back()
    until_back_at(tab, LINK_TO_THREAD, top)
    tab.run("() => history.forward()")
    tab.until_on_screen("#discussion_r41")


@pytest.mark.parametrize("how", ["back from another page", "reload"])
def test_the_place_and_the_folds_outlast_the_page(open_tab, address_of, long_site, how):
    tab = open_tab(address_of(long_site), f"{PAGE}#discussion_r41")
    tab.until_on_screen("#discussion_r41")
    top = scroll_to(tab, "#issuecomment-118")
    tab.until("() => history.state.place.mark > 15")
    if how == "reload":
        tab.run("() => { window.isOld = true; setTimeout(() => location.reload()); }")
        tab.until("() => !window.isOld")
    else:
        tab.run("() => document.querySelector('.brand').click()")
        tab.until("() => location.pathname.endsWith('index.html')")
        tab.back()
    until_back_at(tab, "#issuecomment-118", top)
    assert "discussion_r41" in tab.run(SHOWN_COMMENTS)


class LateImage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.may_answer.wait()
        self.send_response(200)
        self.send_header("Content-Type", "image/svg+xml")
        self.end_headers()
        self.wfile.write(b'<svg xmlns="http://www.w3.org/2000/svg" width="300" height="1500"/>')

    def log_message(self, *arguments):
        pass


@pytest.mark.parametrize("reader_moves_on", [False, True])
def test_a_late_image_neither_moves_the_target_nor_pulls_the_reader_back(open_tab, reader_moves_on):
    with ThreadingHTTPServer(("127.0.0.1", 0), LateImage) as server:
        server.may_answer = threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        image = f"http://127.0.0.1:{server.server_port}/a.svg"
        later = [comment("cy", at(3), id=number) for number in range(2, 8)]
        site = build(pull(1, comment("ben", at(2), f"![]({image})"), *later, body="Text.\n\n" * 40))
        try:
            tab = open_tab(f"{site.as_uri()}/", "index.html", tolerate=[image])
            tab.go(f"{site.as_uri()}/{PAGE}#issuecomment-7")
            tab.until_on_screen("#issuecomment-7")
            if reader_moves_on:
                tab.run("() => scrollTo(0, 0)")
                tab.next_frames()
            server.may_answer.set()
            tab.until("() => document.images[0].height === 1500")
            tab.next_frames()
            tab.until_on_screen("h1" if reader_moves_on else "#issuecomment-7")
        finally:
            server.may_answer.set()
            server.shutdown()


def test_without_scripts_the_outline_leads_to_the_decision_and_back(visit, long_site):
    phone = {"width": 360, "height": 640}
    page = visit(f"{long_site.as_uri()}/", PAGE, java_script_enabled=False, viewport=phone)
    expect(page.locator(".outline button, .outline select")).to_have_count(0)
    page.get_by_role("link", name="ben merged this").click()
    expect(page.locator("#event-51")).to_be_in_viewport()
    page.get_by_role("link", name="Outline").click()
    expect(page.locator("#outline")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("link", "target"),
    [(".stops a:last-child", "#event-51"), (".people .why", "#pullrequestreview-32")],
)
def test_the_strip_and_the_sidebar_lead_to_the_decision(long_page, link, target):
    tab = long_page()
    tab.click(link)
    tab.until_on_screen(target)


def test_all_folds_open_and_close(long_page):
    tab = long_page()
    tab.click(".outline button")
    assert tab.count(".timeline details:not([open])") == 0
    tab.click(".outline button + button")
    assert tab.count(".timeline details[open]") == 0


def test_one_person_or_file_is_shown_and_then_all_as_it_was(long_page):
    tab = long_page()
    everything = tab.run(SHOWN_COMMENTS)
    tab.choose("dee (1)")
    assert tab.run(SHOWN_COMMENTS) == ["discussion_r41", "discussion_r42"]
    tab.until_text(".outline [role=status]", "1 comment. The rest is folded.")
    tab.choose("src/gear.c (1)")
    assert tab.run(SHOWN_COMMENTS) == ["discussion_r43"]
    assert tab.run("() => location.search") == "?file=src%2Fgear.c"
    tab.choose("Everything")
    assert tab.run(SHOWN_COMMENTS) == everything


def test_a_filter_comes_from_the_address_and_links_reach_past_it(long_page):
    tab = long_page("?person=dee")
    assert tab.run(SHOWN_COMMENTS) == ["discussion_r41", "discussion_r42"]
    tab.click(".outline a[href='#event-51']")
    tab.until_on_screen("#event-51")


@pytest.mark.parametrize(("word", "holder"), [("wombat", "#discussion_r41"), ("axolotl", ".prose details p")])
def test_the_browsers_own_search_reaches_words_that_a_filter_folded(long_page, word, holder):
    # No driver can use the find bar. A text fragment searches and opens folds by the same rules.
    tab = long_page("?person=cy")
    assert not tab.run("selector => document.querySelector(selector).checkVisibility()", holder)
    tab.go(f"{tab.run('() => location.href')}#:~:text={word}")
    tab.until_on_screen(holder)
