"""The headers and text of a mail or news message, in MIME or in raw GB, Big5 or HZ."""

import binascii
import re
from email import message_from_bytes
from email.message import Message
from email.policy import Compat32

from webgather.documents.decoding import charset_in, decode
from webgather.documents.html import markup_blocks
from webgather.documents.lines import one_line
from webgather.errors import Unreadable

MAX_HEADER_BYTES = 2**14
MAX_PARTS = 200

_ENCODED_WORD = re.compile(rb"=\?([\w-]{1,40})(?:\*[\w-]{1,20})?\?([bq])\?([^?]*+)\?=", re.I)


class _RawHeaders(Compat32):
    """Leaves 8-bit headers as they came. The standard policies replace what is not ASCII or UTF-8."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value[:MAX_HEADER_BYTES]


def read_message(data: bytes) -> Message:
    """Raises Unreadable."""
    if len(re.findall(rb"(?im)^content-type:", data)) > MAX_PARTS:
        raise Unreadable(f"a message of more than {MAX_PARTS} parts")
    try:
        return message_from_bytes(data, policy=_RawHeaders())
    except (ValueError, TypeError, RecursionError) as error:  # malformed RFC 2231 parameters
        raise Unreadable("damaged message") from error


def header_text(message: Message, name: str, label: str = "") -> str:
    """`label` is the body's encoding, the best guess for a short header in raw bytes."""
    raw = str(message.get(name, "")).encode("ascii", "surrogateescape")
    return decoded_header(re.sub(rb"\r?\n", b"", raw), label)


def decoded_header(raw: bytes, label: str = "") -> str:
    # Adjacent encoded words are joined before decoding, since some programs split a character between two.
    pieces: list[tuple[bytes, str]] = []
    end = 0
    for word in _ENCODED_WORD.finditer(raw):
        between, charset = raw[end : word.start()], word[1].decode()
        if between.strip():
            pieces.append((between, label))
        joined = pieces.pop()[0] if end and not between.strip() and pieces[-1][1] == charset else b""
        pieces.append((joined + _unpacked(word[3], word[2]), charset))
        end = word.end()
    pieces.append((raw[end:], label))
    return one_line("".join(decode(data, charset).text for data, charset in pieces))


def body_text(message: Message) -> tuple[str, str]:
    """The text and its encoding: the plain parts, or else the HTML ones with quotations marked by `>`."""
    for wanted_type in ("text/plain", "text/html"):
        parts = [
            decode(payload, charset_in(str(part.get("content-type", ""))))
            for part in message.walk()
            if part.get_content_type() == wanted_type
            and isinstance(payload := part.get_payload(decode=True), bytes)
            and payload.strip()
        ]
        if parts:
            text = "\n\n".join(part.text for part in parts)
            return text if wanted_type == "text/plain" else _as_plain(text), parts[0].encoding
    return "", ""


def _as_plain(markup: str) -> str:
    return "\n\n".join("> " * ("blockquote" in block.path) + block.text for block in markup_blocks(markup))


def _unpacked(text: bytes, method: bytes) -> bytes:
    if method.lower() == b"q":
        return binascii.a2b_qp(text, header=True)
    try:
        return binascii.a2b_base64(text + b"==")
    except binascii.Error:
        return text
