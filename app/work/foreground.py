"""The server's threads share one interpreter. Long chores in it give way to work that somebody is watching."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_WAIT, TURN = 0.1, 0.005  # seconds. However busy the server is, a chore gets a turn now and then.


class Foreground:
    def __init__(self) -> None:
        self._count = 0
        self._idle = threading.Event()
        self._idle.set()
        self._turn_ends = 0.0
        self._closed = False

    @contextmanager
    def working(self) -> Iterator[None]:
        """For the event loop."""
        self._count += 1
        self._idle.clear()
        try:
            yield
        finally:
            self._count -= 1
            if not self._count:
                self._idle.set()

    def give_way(self) -> None:
        """For a chore's thread, about every millisecond."""
        if self._closed:
            raise InterruptedError("the server is stopping")
        if time.monotonic() > self._turn_ends and not self._idle.wait(LONGEST_WAIT):
            self._turn_ends = time.monotonic() + TURN
        time.sleep(0)  # lets the event loop in

    def close(self) -> None:
        self._closed = True
