"""Where pictures get their runs from: the store, or a preview that is trained on the spot and never stored."""

import threading
from collections.abc import Callable
from hashlib import sha256

from cachetools import LRUCache

from app.access.visitors import visitor
from app.store import runs
from app.store.database import Database
from app.supplier import Supplier
from engine.experiment import prepare
from engine.recording import Recording, record
from engine.spec.run import RunSpec

PREVIEW_EFFORT = 60e6  # nanoseconds of training; what is left of a run after that needs the background
CACHE_BYTES = 192 * 2**20


def _size(recording: Recording) -> int:
    """Generous, because a recording gathers grids and planes as it is looked at."""
    return min(
        CACHE_BYTES, 2**21 + recording.experiment.nbytes + 2 * (recording.snapshots.nbytes + recording.memories.nbytes)
    )


class Recordings:
    """Its methods block, so call them from a thread."""

    def __init__(self, database: Database, supplier: Supplier) -> None:
        self.database, self.supplier = database, supplier
        self._cache: LRUCache[str, Recording] = LRUCache(CACHE_BYTES, _size)
        self._lock = threading.Lock()

    def of(self, run: str | RunSpec, owner: str = "") -> Recording:
        """A spec may name this owner's uploads."""
        if isinstance(run, str):
            return self._cached(f"run {run}", lambda known: self._stored(run, known))
        visitor.get().require_key()  # Training a spec is starting work, however briefly.
        grant = self.supplier.grant(run, owner)
        key = f"{grant.terms} {sha256(run.model_dump_json().encode()).hexdigest()}"
        return self._cached(key, lambda known: known or record(prepare(run, grant.fetch()), PREVIEW_EFFORT))

    def _cached(self, key: str, renew: Callable[[Recording | None], Recording]) -> Recording:
        with self._lock:
            known = self._cache.get(key)
        recording = renew(known)
        with self._lock:
            self._cache[key] = recording
        return recording

    def _stored(self, run_id: str, known: Recording | None) -> Recording:
        row = self.database.transact(runs.get, run_id)
        if known and (known.last_step, known.state.stop_reason) == (row.step, row.stop_reason):
            return known
        return self.database.transact(runs.get_recording, run_id, known.experiment if known else None)
