"""glibc keeps what each thread has freed, so a server would stay as large as its busiest moment."""

import asyncio
import ctypes
import platform

EVERY = 5  # seconds


async def keep_returning_memory() -> None:
    if platform.libc_ver()[0] == "glibc":
        trim = ctypes.CDLL(None).malloc_trim
        while True:
            await asyncio.sleep(EVERY)
            await asyncio.to_thread(trim, 0)
