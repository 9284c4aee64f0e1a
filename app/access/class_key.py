"""The secret that a class shares. On a server that others can reach, it takes this key to start work."""

import os
import re
import secrets
from pathlib import Path

from fastapi import HTTPException

HEADER, FILE = "Ravine-Class-Key", "class-key"
PATTERN = re.compile(r"[A-Za-z0-9._~-]{8,128}")  # safe in a link, a header and a cookie
LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none looks like another on a projector


class KeyNeededError(HTTPException):
    def __init__(self) -> None:
        detail = f"Starting work here needs the class key. Open the join link, or send the header '{HEADER}: KEY'."
        super().__init__(401, detail, {"WWW-Authenticate": HEADER})


def typable_secret() -> str:
    """79 random bits, in four groups."""
    return "-".join("".join(secrets.choice(LETTERS) for _ in range(4)) for _ in range(4))


def kept_key(folder: Path) -> str:
    """Made once for a data folder, so that the join link outlasts a restart. An empty file counts as none."""
    with open(folder / FILE, "a+", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.seek(0)
        if not (key := file.read().strip()):
            file.write(key := typable_secret())
    return checked(key)


def checked(key: str) -> str:
    if not PATTERN.fullmatch(key):
        raise ValueError("a class key has 8 to 128 characters, each a plain letter, a digit or one of . _ ~ -")
    return key


def matches(offered: str, key: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), key.encode())
