"""What kind of file some bytes are, and whether a body is worth downloading."""

import re
from importlib.resources import files

DOCUMENT_SUFFIXES = frozenset(("pdf", "doc", "docx", "wps", "xls", "xlsx", "et", "pptx"))
PLAIN_SUFFIXES = frozenset(("txt", "text", "md", "rst", "csv", "tsv"))
TEXT_SUFFIXES = PLAIN_SUFFIXES | {"html", "htm", "shtml", "xhtml"}

SKIPPED_SUFFIXES = {  # each with the reason
    suffix: reason
    for reason, suffixes in re.findall(
        r"(?m)^(\w.*):(.*)", files(__package__).joinpath("skipped_suffixes.txt").read_text("utf-8")
    )
    for suffix in suffixes.split()
}

_SKIPPED_TYPES = ("image/", "audio/", "video/", "font/", "text/css", "text/javascript")
_TEXT_TYPES = (
    "text/",
    "application/xhtml",
    "application/xml",
    "application/rss",
    "application/atom",
    "message/",
)
_CONTROL_BYTES = bytes([*range(9), *range(0x0E, 0x1A), *range(0x1C, 0x20)])
_ASCII_IN_UTF16 = re.compile(rb"\0?(?:[\t-~]\0){6}")
_OFFICE_2003 = re.compile(
    rb"[\xef\xbb\xbf\s]{0,99}(?:<\?[^>]{0,200}>\s{0,99}){0,3}<(?:(?:ss:)?Workbook|w:wordDocument|pkg:package)\s"
)
_OFFICE_PARTS = (b"[Content_Types].xml", b"_rels/", b"docProps/", b"word/", b"xl/", b"ppt/", b"customXml/")


def wanted_address(url: str) -> bool:
    """False for what its name shows to be a picture, a sound, a program or the like."""
    return suffix_of(url) not in SKIPPED_SUFFIXES


def wanted(content_type: str, name: str, head: bytes) -> bool:
    """Judge a response by its type, its file name or address, and its first bytes."""
    media_type = content_type.strip().lower()
    match container_of(head):
        case "pdf" | "office":
            return True
        case "ole":
            return wanted_address(name)
        case "zip":
            return (
                suffix_of(name) in DOCUMENT_SUFFIXES
                or "officedocument" in media_type
                or head.startswith(_OFFICE_PARTS, 30)  # the name of the archive's first member
            )
        case "gzip":
            return "sitemap" in name.lower() or ".xml" in name.lower()
    if media_type.startswith(_SKIPPED_TYPES) or not wanted_address(name) or is_binary(head):
        return False
    return media_type.startswith(_TEXT_TYPES) or not re.search("json|script", media_type)


def has_readable_text(name: str) -> bool:
    """Whether a file known only by its name, as in an FTP listing, is a document."""
    return suffix_of(name) in DOCUMENT_SUFFIXES | TEXT_SUFFIXES or name.lower().endswith("readme")


def is_attachment(body: bytes) -> bool:
    """Whether `parse` will wait for another process, and so should be kept off an event loop."""
    return container_of(body) in ("pdf", "ole", "zip", "office")


def container_of(head: bytes) -> str:
    """By the bytes alone, since servers send documents under any type and name."""
    if head.startswith(b"PK\x03\x04"):
        return "zip"
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return "ole"
    if head.startswith(b"\x1f\x8b"):
        return "gzip"
    if _OFFICE_2003.match(head):
        return "office"
    # A download script may print blank lines or a byte-order mark before the file.
    return "pdf" if head[:1024].lstrip(b"\xef\xbb\xbf\0 \t\r\n").startswith(b"%PDF-") else ""


def is_binary(head: bytes) -> bool:
    head = head[:1024]
    if head.startswith((b"\xff\xfe", b"\xfe\xff")) or _ASCII_IN_UTF16.match(head):
        return False
    return (len(head) - len(head.translate(None, _CONTROL_BYTES))) * 30 > len(head)


def suffix_of(name: str) -> str:
    if "://" in name:
        name = name.partition("?")[0].partition("://")[2].partition("/")[2]
    _, dot, suffix = name.rpartition(".")
    return suffix.lower() if dot and len(suffix) <= 7 and suffix.isalnum() else ""
