"""Answers that browsers show and aiohttp's strict parser refuses, put right before it sees them."""

import re
from functools import partial
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler

MAX_HEAD_BYTES = 256 * 1024

_NAME = rb"[\w!#$%&'*+.^`|~-]++"  # RFC 9110 §5.6.2
_HEAD_END = re.compile(rb"\n\r?\n")
_WELL_FORMED = re.compile(rb"[^\n]*+\n(?:%b:[^\0\r\n]*+\r?\n)*+\r?\n" % _NAME)
_FIELD = re.compile(rb"^(%b)[ \t]*+:([^\0\r\n]*+)\r*$" % _NAME, re.M)
_FOLD = re.compile(rb"\r?\n[ \t]")
_FRAMING = re.compile(rb"\n(?:content-length:[ \t]*+(\d{1,18})|transfer-encoding:[ \t]*+chunked)")


def mended(head: bytes) -> bytes:
    """Without the lines that are no headers, or that repeat or contradict the body's length."""
    status, _, rest = head.partition(b"\n")
    fields = dict.fromkeys(
        (name.lower(), text.strip()) for name, text in _FIELD.findall(_FOLD.sub(b" ", rest))
    )
    chunked = any(name == b"transfer-encoding" for name, _ in fields)  # it prevails: RFC 9112 §6.3
    dropped = (b"connection", b"content-length") if chunked else (b"connection",)
    lines = [b"%b: %b" % field for field in fields if field[0] not in dropped]
    # Where such an answer ends is in doubt, so no other follows it on this connection.
    return b"\r\n".join([status.rstrip(), *lines, b"connection: close", b"", b""])


class MendingProtocol(ResponseHandler):
    lacked_last_chunk = False
    _head: bytearray | None = None  # until the whole of it is here
    _is_chunked = False
    _last_bytes = b""

    def set_response_params(self, **options: Any) -> None:
        self._head, self._is_chunked = bytearray(), False
        super().set_response_params(**options)

    def data_received(self, data: bytes) -> None:
        if (head := self._head) is not None:
            head += data
            end = _HEAD_END.search(head, max(0, len(head) - len(data) - 2))
            if not end and len(head) <= MAX_HEAD_BYTES:
                return
            self._head, data = None, bytes(head)
            if end:
                data = self._beginning(data[: end.end()], data[end.end() :])
        if self._is_chunked:
            self._last_bytes = (self._last_bytes + data[-4:])[-4:]
        super().data_received(data)

    def connection_lost(self, exc: BaseException | None) -> None:
        if self._is_chunked and self._payload and not (exc or self._payload.is_eof()):
            # Within a chunk this ends nothing, and the answer still fails.
            self.lacked_last_chunk = True
            super().data_received(b"\r\n" if self._last_bytes == b"\n0\r\n" else b"0\r\n\r\n")
        super().connection_lost(exc)

    def _beginning(self, head: bytes, body: bytes) -> bytes:
        lengths = _FRAMING.findall(head.lower())
        overruns = lengths and lengths[0] and len(body) > int(lengths[0])
        if overruns or len(lengths) > 1 or not _WELL_FORMED.fullmatch(head):
            head = mended(head)
            lengths = _FRAMING.findall(head)
            body = body[: int(lengths[0])] if lengths and lengths[0] else body
        self._is_chunked = lengths == [b""]
        return head + body


class MendingConnector(aiohttp.TCPConnector):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # aiohttp has no public way to choose the protocol.
        self._factory: Any = partial(MendingProtocol, loop=self._loop)
