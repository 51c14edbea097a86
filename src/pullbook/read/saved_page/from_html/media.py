"""The lasting addresses of images and videos, in place of proxied, signed or locally saved copies."""

import re

from pullbook.read.saved_page.dom import Node, attr
from pullbook.read.saved_page.page import Page

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_HOSTED = re.compile(
    r"""(https://(?:(private-user-images\.githubusercontent\.com|github-production-[\w-]{1,60}\.s3\.amazonaws\.com)"""
    r"""|[\w-]{1,60}\.githubusercontent\.com)/[^\s?"'<>()\[\]]*)(\?[^\s"'<>()\[\]]*)?"""
)
_SIGNED = re.compile(r"[?&;](?:jwt|token|sig|X-Amz-[\w-]{1,30})=", re.IGNORECASE)
_CAMO = re.compile(r"https://camo\.githubusercontent\.com/[0-9a-f]+/((?:[0-9a-f]{2})+)")
_LOCAL_UPLOAD = re.compile(rf"/[0-9]+-({_UUID.pattern})\.\w+$")


def without_tokens(text: str, host: str) -> str:
    def lasting(url: re.Match[str]) -> str:
        if url[2] and (upload := _UUID.search(url[1])):
            return _attachment(host, upload[0])
        return url[1] if _SIGNED.search(url[3] or "") else url[0]

    return _HOSTED.sub(lasting, text)


def source(page: Page, media: Node) -> str | None:
    """None if the page knows only of a copy on the disk that it was saved to."""
    parent = media.parent
    wrapper = attr(parent, "href") if parent and is_image_wrapper(parent) else ""
    own = attr(media, "src") or attr(media, "srcset")
    for url in (attr(media, "data-canonical-src"), own, wrapper):
        if url.startswith(("https://", "http://", "/")):
            camo = _CAMO.fullmatch(url)
            return bytes.fromhex(camo[1]).decode(errors="replace") if camo else page.url(url)
    if own.startswith("../blob/"):  # a file of the repository
        return page.url(own)
    upload = _LOCAL_UPLOAD.search(own[-300:])
    return _attachment(page.host, upload[1]) if upload else None


def is_image_wrapper(link: Node) -> bool:
    """GitHub links every image that its author did not link to itself."""
    only = link.first_child
    if link.tag != "a" or not only or only.tag != "img" or only.next:
        return False
    is_automatic = attr(link, "target") == "_blank" and "noopener" in attr(link, "rel")
    return is_automatic or attr(link, "href") == attr(only, "src")


def _attachment(host: str, uuid: str) -> str:
    return f"https://{host}/user-attachments/assets/{uuid}"
