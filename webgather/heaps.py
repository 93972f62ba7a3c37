"""Keeping a long-lived process's memory level where the C library is glibc."""

import ctypes
import platform

_M_ARENA_MAX = -8  # malloc.h
MAX_HEAPS = 2


def share_heaps() -> None:
    """Call it before starting threads.

    glibc gives new threads heaps of their own, up to eight a core, and each stays as large as it has been.
    Tantivy indexes on a new thread after every commit, so in time it would fill them all.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, MAX_HEAPS)
