"""A text that is no item's, such as the site's introduction or a milestone's description."""

from markupsafe import Markup

from pullbook.model.record import Record
from pullbook.render.safe_html import mark_safe


class MarkdownText(Record):
    markdown: str
    host: str
    repo: str  # the one that "#12" means
    page_url: str  # where a relative link starts

    @property
    def html(self) -> Markup:
        from pullbook.render.markdown import Texts  # slow to import, and most builds change no such page

        return mark_safe(Texts(self.host, self.repo, self.page_url).markdown(self.markdown))
