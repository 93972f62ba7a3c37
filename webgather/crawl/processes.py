"""Starting a worker's process. It takes a second to import what it needs, and then waits for its orders."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# numpy starts a thread for each core, by which a worker gains nothing.
# Fixed thresholds make glibc give a large page's buffers back, where it would learn to keep them.
THRIFT = {
    "MALLOC_MMAP_THRESHOLD_": "131072",
    "MALLOC_TRIM_THRESHOLD_": "4000000",
    "OPENBLAS_NUM_THREADS": "1",
}

_spares: list[subprocess.Popen[bytes]] = []


def worker_process() -> subprocess.Popen[bytes]:
    if _spares:
        return _spares.pop()
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "webgather.crawl"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        env={**THRIFT, **os.environ},
    )


@contextmanager
def head_start() -> Iterator[None]:
    """Have the first worker get ready while the command reads its settings and starts Redis."""
    _spares.append(worker_process())
    try:
        yield
    finally:
        while _spares:
            with _spares.pop() as unused:
                unused.kill()
