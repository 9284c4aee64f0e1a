"""The SQLite file: opening it, bringing it up to date, and using it without blocking the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Concatenate

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DatabaseError

FILE = "ravine.sqlite"
PRAGMAS = ("journal_mode=WAL", "foreign_keys=ON", "journal_size_limit=4194304")


class StoreError(Exception):
    """The data folder cannot be used."""


def cause_of(error: Exception) -> str:
    """SQLite's own words. It calls a write that a disk quota refuses an I/O error."""
    cause = str(getattr(error, "orig", error))
    return f"{cause}, perhaps because the disk is full" if "I/O" in cause else cause


class Database:
    def __init__(self, folder: Path) -> None:
        # FULL makes every commit reach the disk, so what was acknowledged survives a power cut too.
        self.engine, self._unsynced = _engine(folder, "FULL"), _engine(folder, "NORMAL")
        self._writer, self._readers = ThreadPoolExecutor(1, "store-writer"), ThreadPoolExecutor(4, "store-reader")
        self._lock = FileLock(folder / "ravine.lock", timeout=1)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire()
            self.transact(_migrate)
        except Timeout:
            raise StoreError(f"Another Ravine server is using {folder}. Stop it, or give another --data-dir.") from None
        except CommandError:
            raise StoreError(f"The runs in {folder} were saved by a newer Ravine. Upgrade to open them.") from None
        except (OSError, DatabaseError) as error:
            raise StoreError(f"Cannot use the data folder {folder}: {cause_of(error)}") from None

    def transact[**Arguments, Result](
        self,
        work: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        with self.engine.begin() as connection:
            return work(connection, *args, **kwargs)

    def read[**Arguments, Result](
        self,
        work: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> asyncio.Future[Result]:
        return asyncio.wrap_future(self._readers.submit(lambda: self.transact(work, *args, **kwargs)))

    def write[**Arguments, Result](
        self,
        work: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> asyncio.Future[Result]:
        """Writes begin at once and happen in the order of these calls."""
        return asyncio.wrap_future(self._writer.submit(lambda: self.transact(work, *args, **kwargs)))

    def write_progress[**Arguments, Result](
        self,
        work: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> asyncio.Future[Result]:
        """A write that does not wait for the disk. A power cut may undo the latest, which are then computed again."""

        def transact() -> Result:
            with self._unsynced.begin() as connection:
                return work(connection, *args, **kwargs)

        return asyncio.wrap_future(self._writer.submit(transact))

    def close(self) -> None:
        self._writer.shutdown()
        self._readers.shutdown()
        self._unsynced.dispose()
        self.engine.dispose()
        self._lock.release()


def _engine(folder: Path, synchronous: str) -> Engine:
    def configure(connection: Any, _: Any) -> None:
        # Left to itself, sqlite3 opens no transaction for reads or schema changes. The "begin" listener opens them all.
        connection.isolation_level = None
        for pragma in (*PRAGMAS, f"synchronous={synchronous}"):
            connection.execute(f"PRAGMA {pragma}")

    engine = create_engine(URL.create("sqlite", database=str(folder / FILE)), pool_size=16, hide_parameters=True)
    event.listen(engine, "connect", configure)
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


def _migrate(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    command.upgrade(config, "head")
