"""Fair turns. The owner who holds the fewest places goes next, and among those the one who has used least of late.

So a newcomer's short job passes everybody's long ones, and starting many jobs gains an owner nothing.
"""

import time
from collections import Counter, deque
from collections.abc import Callable

from cachetools import TTLCache

HALF_LIFE = 3  # seconds, of what an owner has used


class Turns[Item]:
    def __init__(self) -> None:
        self.holding: Counter[str] = Counter()
        self._waiting: dict[str, deque[Item]] = {}
        self._used: TTLCache[str, tuple[float, float]] = TTLCache(2**14, 20 * HALF_LIFE)  # seconds, and as of when

    def __len__(self) -> int:
        return sum(map(len, self._waiting.values()))

    def put(self, owner: str, item: Item) -> None:
        self._waiting.setdefault(owner, deque()).append(item)

    def next_owner(self, may: Callable[[str, Item], bool] = lambda _owner, _item: True) -> str | None:
        allowed = (owner for owner, items in self._waiting.items() if may(owner, items[0]))
        return min(allowed, key=lambda owner: (self.holding[owner], self.used(owner)), default=None)

    def take(self, owner: str) -> Item:
        """The owner holds a place from now until `give_back`."""
        items = self._waiting.pop(owner)
        item = items.popleft()
        if items:
            self._waiting[owner] = items
        self.holding[owner] += 1
        return item

    def give_back(self, owner: str, seconds: float) -> None:
        self.holding -= Counter([owner])
        self._used[owner] = (self.used(owner) + seconds, time.monotonic())

    def used(self, owner: str) -> float:
        seconds, then = self._used.get(owner, (0.0, 0.0))
        return seconds and seconds * 0.5 ** ((time.monotonic() - then) / HALF_LIFE)
