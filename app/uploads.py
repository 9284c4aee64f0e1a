"""Stored uploads, as their readers give them."""

from typing import Any

from app.store.database import Database


class Uploads:
    """Its methods block, so call them from a thread."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def contents(self, upload_id: str) -> Any:
        """The caller has checked whose it is."""
        raise NotImplementedError
