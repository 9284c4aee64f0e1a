"""How much each owner may use, and everybody together. Owners cost nothing to make, so every quota has such a cap."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil, inf

from fastapi import HTTPException
from throttled import MemoryStore, Throttled, per_sec

MIB = 2**20
GUESTS, EVERYBODY = "guests", "everybody"  # accounts beside the owners'
BURST = 5  # seconds' worth of requests that may come at once


class BusyError(HTTPException):
    def __init__(self, detail: str, seconds: float) -> None:
        super().__init__(429, detail, {"Retry-After": str(max(1, ceil(seconds)))})


@dataclass(frozen=True)
class Quota:
    owner: float = inf
    whole: float = inf

    def accounts(self, owner: str, is_guest: bool = False) -> dict[str, float]:
        """What this owner draws on, with the limits. Guests together get half, so they cannot crowd out the class."""
        return {owner: self.owner, **({GUESTS: self.whole / 2} if is_guest else {}), EVERYBODY: self.whole}


@dataclass(frozen=True)
class Quotas:
    """As they are on a server that only its own machine can reach."""

    jobs: Quota = Quota(whole=1000)  # unfinished runs and sweeps
    storage: Quota = Quota()  # MiB
    rate: Quota = Quota()  # requests a second
    memory: Quota = Quota(whole=4096)  # MiB that the data and weights of unfinished work take
    requests: Quota = Quota(whole=2000)  # that are open at once, streams included
    transit: Quota = Quota(whole=1024)  # MiB of large bodies on their way in or out


SHARED = Quotas(
    jobs=Quota(24, 1000),
    storage=Quota(1024, 20_480),
    rate=Quota(100, 1000),
    memory=Quota(2048, 4096),
    requests=Quota(64, 2000),
    transit=Quota(128, 512),
)


def refusal(account: str, limit: float, what: str, advice: str, seconds: float) -> BusyError:
    """`advice` is for an owner who is over their own quota."""
    if account in (GUESTS, EVERYBODY):
        who = "Visitors without the class key are at their" if account == GUESTS else "The server is at its"
        return BusyError(f"{who} limit of {limit:,.0f} {what}. Try again later.", seconds)
    return BusyError(f"You are at your limit of {limit:,.0f} {what}. {advice}", seconds)


class Tally:
    """How much of something is in use. For the event loop only."""

    def __init__(self, quota: Quota, what: str, advice: str, seconds: float) -> None:
        self.quota, self._refusal = quota, (what, advice, seconds)
        self._held: Counter[str] = Counter()

    def check(self, owner: str, is_guest: bool = False, wanted: int = 1) -> None:
        for account, limit in self.quota.accounts(owner, is_guest).items():
            if self._held[account] + wanted > limit:
                raise refusal(account, limit, *self._refusal)

    @contextmanager
    def holding(self, owner: str, is_guest: bool = False, amount: int = 1) -> Iterator[None]:
        accounts = self.quota.accounts(owner, is_guest)
        self._held.update(dict.fromkeys(accounts, amount))
        try:
            yield
        finally:
            for account in accounts:
                self._held[account] -= amount
                if not self._held[account]:
                    self._held.pop(account)


class Rates:
    def __init__(self, quota: Quota) -> None:
        self.quota, store = quota, MemoryStore(options={"MAX_SIZE": 2**16})
        self._throttles = {
            limit: Throttled(using="gcra", quota=per_sec(ceil(limit), ceil(BURST * limit)), store=store)
            for limit in quota.accounts("", is_guest=True).values()
            if limit < inf
        }

    def count(self, owner: str, is_guest: bool) -> None:
        """A request that its owner's quota refuses takes nothing from the others."""
        for account, limit in self.quota.accounts(owner, is_guest).items():
            if limit < inf and (result := self._throttles[limit].limit(account)).limited:
                raise refusal(account, limit, "requests a second", "Slow down.", result.state.retry_after)
