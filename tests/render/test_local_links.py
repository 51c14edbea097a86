import pytest

from pullbook.render.local_links import LocalLinks

LINKS = LocalLinks(
    "acme/widget/pull/1.html",
    {
        "https://github.com/acme/widget/pull/1#top": "acme/widget/pull/1.html#top",
        "https://github.com/acme/widget/issues/2": "acme/widget/issues/2.html",
        "https://files.test/a?x&y": "acme/a.png",
        "https://files.test/b": "acme/b.zip",
    },
)


@pytest.mark.parametrize(
    ("url", "href"),
    [
        ("https://github.com/acme/widget/pull/1#top", "#top"),
        ("https://github.com/acme/widget/issues/2", "../issues/2.html"),
        ("https://github.com/acme/widget/issues/3", "https://github.com/acme/widget/issues/3"),
    ],
)
def test_an_address_is_local_where_the_site_has_its_target(url, href):
    assert LINKS.href(url) == href


def test_links_and_images_in_a_text_are_made_local():
    html = '<a href="https://files.test/b">b</a><img alt="a" src="https://files.test/a?x&amp;y">'
    assert LINKS.within(html) == '<a href="../../b.zip">b</a><img alt="a" src="../../a.png">'


@pytest.mark.parametrize(
    "html", ['<img src="https://files.test/b">', '&lt;a href="https://files.test/b"&gt;']
)
def test_quoted_markup_and_an_image_whose_copy_is_none_stay_as_they_are(html):
    assert LINKS.within(html) == html
