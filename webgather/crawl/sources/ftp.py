"""The reading half of FTP (RFC 959), with EPSV (RFC 2428) and MLSD, SIZE and MDTM (RFC 3659)."""

import re
from contextlib import closing
from datetime import UTC, datetime
from typing import NamedTuple

from webgather.crawl import failures
from webgather.crawl.failures import Declined, FetchFailed, Unreachable
from webgather.crawl.sites import Approach
from webgather.crawl.sources.ftp_listings import Entry, read_facts, read_list, time_in
from webgather.crawl.sources.wire import Wire, refusal_of_login

MAX_ANSWER_LINES = 1000

_ANONYMOUS = ("anonymous", "webgather@")
_EXTENDED_PORT = re.compile(rb"\((.)\1\1(\d{1,5})\1\)")
_PASSIVE_PORT = re.compile(rb"(?:\d{1,3}, ?){4}(\d{1,3}), ?(\d{1,3})")
_QUOTED_PATH = re.compile(rb'"((?:[^"]|"")*+)"')
_UNKNOWN_COMMAND = (500, 501, 502, 504)
_UNAVAILABLE = (550, 553)


class Answer(NamedTuple):
    code: int
    text: bytes


class FtpSession:
    """Paths begin with a slash, and are taken from the folder that the login leads to (RFC 1738 §3.2.2)."""

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self._home = b""
        self._has_epsv = self._has_mlsd = True

    async def open(self, approach: Approach) -> None:
        _expect(await self._final(await self._answer()), 220)
        user, password = approach.login or _ANONYMOUS
        answer = await self._ask(b"USER " + user.encode())
        if answer.code == 331:
            answer = await self._ask(b"PASS " + password.encode())
        _expect(answer, 230, 202)
        features = (await self._ask(b"FEAT")).text.upper().split()
        self._has_mlsd = b"MLST" in features or b"MLSD" in features
        if b"UTF8" in features:
            await self._ask(b"OPTS UTF8 ON")
        _expect(await self._ask(b"TYPE I"), 200)
        self._home = (await self._working_folder()).rstrip(b"/")

    async def enter(self, path: bytes) -> bool:
        """False if there is no such folder, or it is closed to us."""
        answer = await self._ask(b"CWD " + (self._home + path.rstrip(b"/") or b"/"))
        if answer.code in _UNAVAILABLE:
            return False
        _expect(answer, 200, 250)
        return True

    async def real_path(self) -> bytes:
        """Of the folder last entered. Many servers resolve links in it. Empty if unknown or too high."""
        if not (folder := await self._working_folder()):
            return b""
        path = folder.rstrip(b"/") + b"/"
        return path.removeprefix(self._home) if path.startswith(self._home + b"/") else b""

    async def entries(self) -> list[Entry] | None:
        """Of the folder last entered, since servers read options and wildcards into an argument."""
        if self._has_mlsd:
            answer, listing = await self._transfer(b"MLSD")
            if answer.code not in _UNKNOWN_COMMAND:
                return read_facts(listing) if _is_complete(answer) else None
            self._has_mlsd = False
        answer, listing = await self._transfer(b"LIST")
        if not _is_complete(answer):
            return None
        if (entries := read_list(listing, datetime.now(UTC))) is None:
            raise Declined("listing in an unknown format")
        return entries

    async def file(self, path: bytes) -> Entry | None:
        """What a listing would say of it, or None if it is no file."""
        size = await self._ask(b"SIZE " + self._home + path)
        if size.code in _UNKNOWN_COMMAND:  # SIZE is an extension
            return await self._listed_file(path)
        if size.code // 100 == 5 and size.code != 530:
            return None
        _expect(size, 213)
        if not (size.text.isdigit() and len(size.text) <= 18):
            raise FetchFailed(failures.BROKEN_ANSWER)
        time = time_in((await self._ask(b"MDTM " + self._home + path)).text)
        return Entry(path.rpartition(b"/")[2], "file", int(size.text), time)

    async def download(self, path: bytes) -> bytes | None:
        answer, body = await self._transfer(b"RETR " + self._home + path)
        return body if _is_complete(answer) else None

    async def _listed_file(self, path: bytes) -> Entry | None:
        """Leaves the session in its folder."""
        folder, _, name = path.rpartition(b"/")
        entries = await self.entries() if await self.enter(folder) else None
        return next((each for each in entries or () if (each.name, each.kind) == (name, "file")), None)

    async def _transfer(self, command: bytes) -> tuple[Answer, bytes]:
        with closing(await self._data_connection()) as data:
            answer = await self._ask(command)
            if answer.code // 100 != 1:
                return answer, b""
            try:
                body = await data.rest(self.wire.limits.max_body_bytes)
            finally:
                self.wire.received_bytes += data.received_bytes
        return await self._final(answer), body

    async def _data_connection(self) -> Wire:
        # The address in a PASV answer is never used: it could name any machine, and behind NAT it is wrong.
        port = await self._data_port()
        try:
            return await Wire.to_address(self.wire.peer, port, self.wire.limits)
        except OSError:
            if not self._has_epsv or ":" in self.wire.peer:
                raise
        self._has_epsv = False  # older firewalls open a port only when they see it in a PASV answer
        return await self._data_connection()

    async def _data_port(self) -> int:
        port = 0
        if self._has_epsv:
            answer = await self._ask(b"EPSV")
            self._has_epsv = answer.code // 100 != 5
        if self._has_epsv:
            _expect(answer, 229)
            if found := _EXTENDED_PORT.search(answer.text):
                port = int(found[2])
        else:
            answer = await self._ask(b"PASV")
            _expect(answer, 227)
            if found := _PASSIVE_PORT.search(answer.text):
                port = int(found[1]) * 256 + int(found[2])
        if not 1024 <= port <= 65535:  # RFC 2577 §3: the lower ones belong to other services
            raise FetchFailed(failures.BROKEN_ANSWER)
        return port

    async def _working_folder(self) -> bytes:
        answer = await self._ask(b"PWD")
        if answer.code in _UNKNOWN_COMMAND + _UNAVAILABLE:  # §5.1 does not ask for it
            return b""
        _expect(answer, 257)
        found = _QUOTED_PATH.search(answer.text)
        return found[1].replace(b'""', b'"') if found else b""

    async def _ask(self, command: bytes) -> Answer:
        self.wire.send(command)
        return await self._answer()

    async def _final(self, answer: Answer) -> Answer:
        """A preliminary answer is followed by one more (§4.2)."""
        return await self._answer() if answer.code // 100 == 1 else answer

    async def _answer(self) -> Answer:
        self.wire.restart_clock()
        lines = [await self.wire.line()]
        code = lines[0][:3]
        if not code.isdigit():
            raise FetchFailed(failures.BROKEN_ANSWER)
        while lines[0][3:4] == b"-" and lines[-1][:4].rstrip() != code:
            if len(lines) >= MAX_ANSWER_LINES:
                raise FetchFailed(failures.BROKEN_ANSWER)
            lines.append(await self.wire.line())
        return Answer(int(code), b"\n".join(lines)[4:].strip())


def _is_complete(answer: Answer) -> bool:
    """False for what is missing or forbidden. The end of the data alone proves nothing: it may be a cut."""
    if answer.code in _UNAVAILABLE:
        return False
    _expect(answer, 226, 250)
    return True


def _expect(answer: Answer, *codes: int) -> None:
    if answer.code in codes:
        return
    if answer.code == 421:
        raise Unreachable("FTP 421")
    if answer.code in (332, 530):  # the first asks for an account, which we never have
        raise refusal_of_login(answer.text)
    raise FetchFailed(f"FTP {answer.code}")
