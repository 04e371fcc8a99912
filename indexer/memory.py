"""Gives freed memory back to the system. glibc would keep what a backfill needed, for good."""

import asyncio
import ctypes
import sys
from typing import NoReturn

EVERY_SECONDS = 10
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_MIB = 1024 * 1024
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def trim() -> None:
    if malloc_trim := getattr(_LIBC, "malloc_trim", None):
        malloc_trim(0)


async def keep_trimming() -> NoReturn:
    if set_option := getattr(_LIBC, "mallopt", None):
        # Left alone, both rise with the largest block ever freed, and each thread keeps that much.
        set_option(_M_MMAP_THRESHOLD, _MIB)
        set_option(_M_TRIM_THRESHOLD, 2 * _MIB)
    while True:
        await asyncio.sleep(EVERY_SECONDS)
        trim()
