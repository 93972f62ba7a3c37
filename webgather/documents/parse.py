"""From a capture to a document, whatever its format."""

import re
import zlib

from msgspec.structs import replace

from webgather.documents.attachments.reading import read_attachment
from webgather.documents.feeds import is_feed, read_feed
from webgather.documents.html import read_html
from webgather.documents.listings import LISTING, read_listing
from webgather.documents.messages import read_message
from webgather.documents.names import file_name
from webgather.documents.news import read_article
from webgather.documents.plain import by_name_alone, read_plain_text, read_text_record
from webgather.documents.wanted import PLAIN_SUFFIXES, container_of, is_attachment, is_binary, suffix_of
from webgather.errors import Unreadable
from webgather.records.capture import TEXT_RECORD, Capture
from webgather.records.document import Document

MAX_TEXT_BYTES = 50 * 2**20  # the most that the sitemap protocol allows

_BEGINS_AS_HTML = re.compile(
    rb"[\xef\xbb\xbf\xfe\xff\s]*+<(?:!doctype html|html|head|body|\?xml|!--|meta)", re.I
)
_WEB_ARCHIVE = re.compile(
    rb"(?:[\w-]{1,40}: [^\n]{0,1000}\n(?:[ \t][^\n]{0,1000}\n){0,9}){0,9}?Content-Type: multipart/related",
    re.I,
)
_HTML_TAG = re.compile(rb"<(?:html|head|body|title|meta|script|div|p|a|h[1-6]|table|br)[\s>/]", re.I)


def parse(capture: Capture) -> Document:
    """The bytes choose the reader wherever they can, since types and names are often wrong.

    Raises Unreadable.
    """
    media_type = capture.content_type.partition(";")[0].strip().lower()
    if media_type == TEXT_RECORD:
        return read_text_record(capture)
    if media_type == LISTING and capture.source != "web":
        return read_listing(capture)
    if capture.listed_size is not None and not capture.body:
        return by_name_alone(capture)
    if container_of(capture.body) == "gzip":
        capture = replace(capture, body=_inflated(capture.body))
    if is_attachment(capture.body):
        return read_attachment(capture)
    if len(capture.body) > MAX_TEXT_BYTES:
        raise Unreadable(f"more than {MAX_TEXT_BYTES >> 20} MB of text")
    if media_type == "message/rfc822":
        return read_article(capture)
    if _WEB_ARCHIVE.match(capture.body):
        return read_html(_page_in_archive(capture))
    if is_binary(capture.body) or capture.body.startswith(b"{\\rtf"):
        if capture.source == "ftp":
            return by_name_alone(capture)
        raise Unreadable("not in a format that is read")
    if is_feed(capture.body):
        return read_feed(capture)
    return read_html(capture) if _is_html(capture, media_type) else read_plain_text(capture)


def _is_html(capture: Capture, media_type: str) -> bool:
    if "html" in media_type:
        return True
    head = capture.body[:4096].replace(b"\0", b"")
    if _BEGINS_AS_HTML.match(head):
        return True
    plain = media_type == "text/plain" or suffix_of(file_name(capture)) in PLAIN_SUFFIXES
    return not plain and _HTML_TAG.search(head) is not None


def _page_in_archive(capture: Capture) -> Capture:
    """MHTML (RFC 2557), as which sites export a DOC. A workbook's sheets follow its frames."""
    parts = [part for part in read_message(capture.body).walk() if part.get_content_type() == "text/html"]
    pages = [page for part in parts if isinstance(page := part.get_payload(decode=True), bytes)]
    if not pages:
        raise Unreadable("a web archive without a page")
    body = b"".join(pages[1:]) if b"<frameset" in pages[0] else pages[0]
    return replace(capture, body=body, content_type=str(parts[0]["content-type"]))


def _inflated(body: bytes) -> bytes:
    try:
        return zlib.decompressobj(wbits=31).decompress(body, MAX_TEXT_BYTES + 1)
    except zlib.error as error:
        raise Unreadable("damaged gzip") from error
