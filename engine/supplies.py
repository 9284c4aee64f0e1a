"""Uploads reach the engine as supplies. Whoever calls it has checked that they may be used."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Integers
from engine.data.table import TEST, Table
from engine.errors import require
from engine.spec.data import Uploaded
from engine.spec.run import RunSpec

Supplies = Mapping[str, Any]  # by an upload's id: what its reader made of it, or a Loan
NO_SUPPLIES: Supplies = {}


@dataclass(frozen=True)
class Loan:
    """Another run's copy of the data, in place of the uploads that it was made from."""

    spec: Any  # that run's
    table: Table
    parts: Integers

    def without_test_rows(self) -> Loan:
        kept = np.flatnonzero(self.parts != TEST)
        return Loan(self.spec, self.table.take(kept), self.parts[kept])


def uploaded_data(spec: RunSpec) -> Any:
    """The spec's data, if it names an upload. Built-in text can have uploaded vectors."""
    data = getattr(spec, "data", None)
    return data if isinstance(data, Uploaded) or getattr(data, "vectors", None) else None


def uploads_in(spec: RunSpec) -> dict[str, str]:
    """The ids of the uploads that a spec names, by field."""
    data = uploaded_data(spec)
    return {f"data.{name}": value for name in ("id", "vectors") if (value := getattr(data, name, None))}


def supply(supplies: Supplies, upload_id: str, field: str = "data.id") -> Any:
    require(upload_id in supplies, field, "uploads are kept by a server, so this spec needs one")
    return supplies[upload_id]
