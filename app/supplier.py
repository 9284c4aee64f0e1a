"""Who may train on which data. An upload is for its owner. Anyone else can borrow a run's copy, less its test rows."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import Connection, select

from app.store import runs, uploads
from app.store.database import Database
from app.store.schema import upload_uses
from app.uploads import Uploads
from engine.spec.run import RunSpec
from engine.supplies import NO_SUPPLIES, Loan, Supplies, uploaded_data, uploads_in

NO_LENDER = f"{uploads.NO_UPLOAD} The run that had a copy of its data is gone too."


@dataclass(frozen=True)
class Grant:
    terms: str  # Equal specs on equal terms get equal data.
    fetch: Callable[[], Supplies]


class Supplier:
    """Its methods block, so call them from a thread."""

    def __init__(self, database: Database, files: Uploads) -> None:
        self.database, self.files = database, files

    def grant(self, spec: RunSpec, owner: str) -> Grant:
        """Raises NotFoundError if the spec names data that this caller may not use."""
        data, ids = uploaded_data(spec), set(uploads_in(spec).values())
        if not data:
            return Grant("public", lambda: NO_SUPPLIES)
        if self.database.transact(uploads.are_owned, owner, ids):
            return Grant("own", lambda: {each: self.files.contents(each) for each in ids})
        if not (run_id := data.run):
            raise runs.NotFoundError(uploads.NO_UPLOAD)
        whole = self.database.transact(_lender, run_id, ids) == owner
        return Grant("whole copy" if whole else "copy", lambda: dict.fromkeys(ids, self._loan(run_id, whole)))

    def _loan(self, run_id: str, whole: bool) -> Loan:
        lender = self.database.transact(runs.get_experiment, run_id)
        assert lender.table
        loan = Loan(lender.spec, lender.table, lender.parts)
        return loan if whole else loan.without_test_rows()


def _lender(connection: Connection, run_id: str, upload_ids: set[str]) -> str:
    """The owner of a run that was made from exactly these uploads."""
    used = connection.execute(select(upload_uses.c.upload_id).where(upload_uses.c.run_id == run_id)).scalars()
    if set(used) != upload_ids:
        raise runs.NotFoundError(NO_LENDER)
    return runs.get(connection, run_id).owner
