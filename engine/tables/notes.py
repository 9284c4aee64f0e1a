"""Whatever the reader skips, changes or doubts, it says."""

from dataclasses import dataclass, field
from typing import Any

LONGEST_QUOTED = 40
MOST_LISTED = 4


@dataclass(frozen=True)
class Note:
    code: str
    message: str
    remedy: str | None = None  # what `fix` does, in a few words
    fix: dict[str, Any] = field(default_factory=dict)  # overrides to read the file again with; lists are to be added to


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quoted(text: str) -> str:
    return f"“{shortened(' '.join(text.split()), LONGEST_QUOTED)}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: list[str], total: int | None = None) -> str:
    more = (total or len(items)) - MOST_LISTED
    return ", ".join(items[:MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def on_lines(lines: list[int]) -> str:
    return ("line " if len(lines) == 1 else "lines ") + listed([str(line) for line in lines[:MOST_LISTED]], len(lines))
