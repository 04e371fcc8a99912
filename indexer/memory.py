"""Gives freed memory back to the system. glibc would keep what a backfill needed, for good."""

import asyncio
import ctypes
import sys
from typing import NoReturn

EVERY_SECONDS = 10


async def keep_trimming() -> NoReturn:
    trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
    while True:
        await asyncio.sleep(EVERY_SECONDS)
        if trim is not None:
            trim(0)
