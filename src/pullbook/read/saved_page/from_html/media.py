"""The lasting addresses of images and videos, in place of proxied, signed or locally saved copies."""

import re

from pullbook.read.saved_page.dom import Node, attr
from pullbook.read.saved_page.page import SavedPage

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_HOSTED = re.compile(
    r"""
    (?P<address>
        https://
        (?:
            (?P<upload_host>
                private-user-images\.githubusercontent\.com
              | github-production-[\w-]{1,60}\.s3\.amazonaws\.com
            )
          | [\w-]{1,60}\.githubusercontent\.com
        )
        /[^\s?"'<>()\[\]]*
    )
    (?P<query> \?[^\s"'<>()\[\]]* )?
    """,
    re.VERBOSE,
)
_SIGNED = re.compile(r"[?&;](?:jwt|token|sig|X-Amz-[\w-]{1,30})=", re.IGNORECASE)
_CAMO = re.compile(r"https://camo\.githubusercontent\.com/[0-9a-f]+/((?:[0-9a-f]{2})+)")
_LOCAL_UPLOAD = re.compile(rf"/[0-9]+-({_UUID.pattern})\.\w+$")


def without_tokens(text: str, host: str) -> str:
    """Replaces each signed URL, whose token expires and gives access, with its lasting form."""

    def lasting(url: re.Match[str]) -> str:
        if url["upload_host"] and (upload := _UUID.search(url["address"])):
            return _attachment(host, upload[0])
        return url["address"] if _SIGNED.search(url["query"] or "") else url[0]

    return _HOSTED.sub(lasting, text)


def source(page: SavedPage, media: Node) -> str | None:
    """The URL of an image or video. None if the page names only a copy on the disk that it was saved to."""
    parent = media.parent
    wrapper = attr(parent, "href") if parent and is_image_wrapper(parent) else ""
    own = attr(media, "src") or attr(media, "srcset")
    for url in (attr(media, "data-canonical-src"), own, wrapper):
        if proxied := _CAMO.fullmatch(url):  # GitHub's image proxy has the original URL in hex
            return bytes.fromhex(proxied[1]).decode(errors="replace")
        if url.startswith(("https://", "http://", "/")):
            return page.url(url)
    if own.startswith("../blob/"):  # a file of the repository
        return page.url(own)
    upload = _LOCAL_UPLOAD.search(own[-300:])
    return _attachment(page.host, upload[1]) if upload else None


def is_image_wrapper(link: Node) -> bool:
    """Whether this is the link that GitHub puts around an image that its author left unlinked."""
    image = link.first_child
    if link.tag != "a" or not image or image.tag != "img" or image.next:
        return False
    is_automatic = attr(link, "target") == "_blank" and "noopener" in attr(link, "rel")
    return is_automatic or attr(link, "href") == attr(image, "src")


def _attachment(host: str, uuid: str) -> str:
    return f"https://{host}/user-attachments/assets/{uuid}"
