"""A consistent copy of a data folder, which a server may be using meanwhile."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from app.access import class_key
from app.store.database import FILE, StoreError


def back_up(folder: Path, copy: Path) -> int:
    """The copy is a data folder itself. Returns how many saved runs it has."""
    if not (folder / FILE).is_file():
        raise StoreError(f"There are no runs in {folder}. Give the server's --data-dir.")
    unfinished = copy / f"{FILE}.unfinished"
    try:
        copy.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(copy.iterdir()):
            raise StoreError(f"{copy} is not empty, and a backup overwrites nothing. Name a new folder.")
        unfinished.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(folder / FILE)) as source:
                source.execute(
                    "VACUUM INTO ?", [str(unfinished)]
                )  # It reads one snapshot, and leaves out what was deleted.
            with closing(sqlite3.connect(unfinished)) as written:
                [saved] = written.execute("SELECT count(*) FROM runs WHERE saved").fetchone()
            if (folder / class_key.FILE).exists():
                shutil.copy(folder / class_key.FILE, copy)
            unfinished.rename(copy / FILE)
        finally:
            unfinished.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot copy {folder} to {copy}: {error}") from None
    return saved
