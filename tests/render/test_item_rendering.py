from copy import deepcopy

from dumps import REPO

from pullbook.hashing import encode
from pullbook.model.formats import REST
from pullbook.model.items import Event, Item
from pullbook.render.item_rendering import ItemRenderer


def item_with(*events, **fields):
    return Item(REST, REPO, 1, type="pull", timeline=[Event("opened"), *events], **fields)


def item_with_every_kind_of_text():
    return item_with(
        Event("commented", actor="ben", body="**comment**"),
        Event("review_thread", comments=[Event("review_comment", body="**reply**")]),
        Event("committed", message="Use <T>\n\nNot <U>"),
        body="**description**",
    )


def test_each_text_becomes_html_in_a_field_of_its_own():
    opened, comment, thread, commit = ItemRenderer(item_with_every_kind_of_text()).render().timeline
    assert opened.html == "<p><strong>description</strong></p>"
    assert comment.html == "<p><strong>comment</strong></p>"
    assert thread.comments[0].html == "<p><strong>reply</strong></p>"
    assert (commit.commit_title, commit.html) == ("Use &lt;T&gt;", "Not &lt;U&gt;")


def test_rendering_leaves_the_item_as_it_is():
    item = item_with_every_kind_of_text()
    before = deepcopy(item)
    ItemRenderer(item).render()
    assert item == before


def test_the_source_of_a_text_is_not_stored():
    item = item_with_every_kind_of_text()
    item.body = "word " * 100 + "**description**"  # beyond the teaser
    stored = encode(ItemRenderer(item).render())
    assert b"**" not in stored
    assert b"<T>" not in stored


def test_a_text_that_the_dump_lacks_differs_from_an_empty_one():
    rendered = ItemRenderer(item_with(Event("commented", body=""))).render()
    assert [event.html for event in rendered.timeline] == [None, ""]


def test_only_a_bots_text_gets_a_preview():
    said = [Event("commented", actor=login, body="**Coverage** &lt; 90%") for login in ("Robot", "ben")]
    _, by_bot, by_person = ItemRenderer(item_with(*said, bots=["robot"])).render().timeline
    assert (by_bot.preview, by_bot.facts.note) == ("Coverage < 90%", None)
    assert by_person.preview == ""
