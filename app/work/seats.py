"""A seat is a place where one piece of work runs at a time: a local process, or a thread of a Dask worker."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from cachetools import LRUCache


class SeatLostError(Exception):
    """The worker died, or cannot be reached. Its crew no longer offers the seat."""


class Seat(ABC):
    def __init__(self) -> None:
        self.sent: LRUCache[str, bool] = LRUCache(256)  # the runs and sweeps whose data it has probably kept

    @abstractmethod
    async def call(self, work: Callable[..., Any], *arguments: Any) -> Any:
        """What the work returns or raises there, or SeatLostError."""
