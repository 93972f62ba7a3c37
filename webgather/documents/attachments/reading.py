"""An attachment as a document. Whatever goes wrong, the file stays findable by its name."""

import atexit
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import msgspec

from webgather.documents.attachments.contents import Contents
from webgather.documents.names import file_name, file_title, name_blocks
from webgather.documents.plain import by_name_alone, links_in_text
from webgather.pipes import receive, send
from webgather.records.capture import Capture
from webgather.records.document import Document

MAX_SECONDS = 60
MAX_MEMORY_BYTES = 2**30
TOO_SLOW = "an attachment took too long to read"
CRASHED = "an attachment crashed its reader"


class ReaderProcess:
    """A child that reads one file after another, and is replaced when it dies.

    It is a plain subprocess, because `multiprocessing` gives a pool's workers no children.
    """

    _child: subprocess.Popen[bytes] | None

    def __init__(self, max_seconds: float = MAX_SECONDS, max_memory_bytes: int = MAX_MEMORY_BYTES) -> None:
        module = f"{__package__}.child"
        self._command = [sys.executable, "-P", "-m", module, str(max_seconds), str(max_memory_bytes)]
        self.forget()

    def read(self, body: bytes) -> Contents:
        with self._turn:
            if self._child is None or self._child.poll() is not None:
                self.close()
                # In a session of its own, so that Ctrl-C is not taken for a file's fault.
                self._child = subprocess.Popen(
                    self._command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                    start_new_session=True,
                )
            child = self._child
            assert child.stdin and child.stdout
            try:
                send(child.stdin, body)
                return msgspec.msgpack.decode(receive(child.stdout), type=Contents)
            except (EOFError, BrokenPipeError):
                return Contents(problem=TOO_SLOW if child.wait() == -signal.SIGALRM else CRASHED)
            except BaseException:
                self.close()  # or this file's answer would be taken for the next one's
                raise

    def close(self) -> None:
        if child := self._child:
            self._child = None
            with suppress(BrokenPipeError), child:
                child.kill()

    def forget(self) -> None:
        """Start with no child, as a forked copy of this process must."""
        self._turn = threading.Lock()
        self._child = None


_reader = ReaderProcess()
atexit.register(_reader.close)
os.register_at_fork(after_in_child=_reader.forget)


def read_attachment(capture: Capture, reader: ReaderProcess = _reader) -> Document:
    contents = reader.read(capture.body)
    if not contents.blocks:
        return by_name_alone(capture, contents.filetype, contents.problem or "an attachment has no text")
    return Document(
        url=capture.url,
        title=file_title(capture, contents.title, contents.blocks),
        blocks=(*contents.blocks, *name_blocks(capture)),
        links=links_in_text("\n".join(block.text for block in contents.blocks), capture.url),
        filetype=contents.filetype,
        full_title=file_name(capture),
        published_at=contents.saved_at,
        author=contents.author,
        notes=(contents.problem,) if contents.problem else (),
    )
