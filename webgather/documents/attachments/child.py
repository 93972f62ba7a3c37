"""The process that reads attachments: `python -m …child MAX_SECONDS MAX_MEMORY_BYTES`."""

import os
import resource
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue

import msgspec

from webgather.documents.attachments.contents import Contents
from webgather.documents.attachments.formats import contents_of
from webgather.pipes import receive, send


def serve(max_seconds: float, max_memory_bytes: int) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not pass for an answer
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_DATA, (max_memory_bytes, max_memory_bytes))
    # The signal's default action ends the process even in the middle of a library's native code.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    files: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_take_files, args=(files,), daemon=True).start()
    while True:
        body = files.get()
        signal.setitimer(signal.ITIMER_REAL, max_seconds)
        try:
            contents = contents_of(body)
        except MemoryError:
            contents = Contents(problem="an attachment needs too much memory")
        except Exception:  # each library has its own kinds of error
            contents = Contents(problem="an attachment is damaged or has a password")
        signal.setitimer(signal.ITIMER_REAL, 0)
        send(answers, msgspec.msgpack.encode(contents))


def _take_files(files: SimpleQueue[bytes]) -> None:
    """Also ends this process as soon as its parent has gone, even in the middle of a file."""
    try:
        while True:
            files.put(receive(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    serve(float(sys.argv[1]), int(sys.argv[2]))
