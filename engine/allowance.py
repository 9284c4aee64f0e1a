"""One look at a run may take only so much effort, however large the run is and whoever asks.

A view `spend`s before each costly piece of work, and plans by what is `left`. All that it calls shares the allowance.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from engine.errors import InputError

MOST_EFFORT = 10e9  # nanoseconds


class NotYetError(InputError):
    """The allowance is used up, but the work so far is kept, so the same request gets further next time."""


@dataclass
class _Account:
    left: float = MOST_EFFORT
    has_advanced: bool = False


_current: ContextVar[_Account] = ContextVar("allowance")


def _account() -> _Account:
    """Outside any allowance, each piece of work has one to itself."""
    return _current.get(_Account())


@contextmanager
def allowance(effort: float = MOST_EFFORT) -> Iterator[None]:
    """Within another, it is a part of that one."""
    outer = _account()
    granted = min(effort, outer.left)
    token = _current.set(account := _Account(granted))
    try:
        yield
    finally:
        _current.reset(token)
        outer.left -= granted - account.left


def left() -> float:
    return _account().left


def spend(effort: float, field: str, what: str, instead: str = "", kept: bool = False) -> None:
    """Or refuse, and say what can be had `instead`. Work whose result is `kept` will not be needed again."""
    account = _account()
    if effort <= account.left:
        account.left -= effort
        account.has_advanced |= kept
    elif account.has_advanced and effort <= MOST_EFFORT:
        raise NotYetError(field, "the step has been recomputed, which left no time for the rest. Ask again")
    else:
        cost = f"{what} would take about {effort / 1e9:,.1f} s, and this request has {account.left / 1e9:.1f} s left"
        raise InputError(field, f"{cost}. {instead}" if instead else cost)
