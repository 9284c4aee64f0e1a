"""The shapes of the answers about sweeps. The models document them; results go out as the bytes that are stored."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Literal

import orjson
from fastapi import Request
from pydantic import BaseModel, Field

from app.store import sweeps
from app.work.sweeper import Pace
from engine.spec.run import RunSpec
from engine.sweeps.spec import SweepSpec


class CellResult(BaseModel):
    cell: int = Field(description="Its number, from 0. In a grid the last field changes fastest.")
    values: dict[str, Any]
    stop_reason: str
    step: int
    metrics: dict[str, float]


class Best(BaseModel):
    cell: int
    values: dict[str, Any]
    metric: str = Field(description="What it was chosen on. Never a test metric.")
    value: float = Field(description="That metric's mean over `cells`.")
    cells: list[int] = Field(description="The cells that differ from it only in their seeds.")
    note: str


class Boundary(BaseModel):
    formula: str
    values: dict[str, list[float]] = Field(description="The curve's points, by field.")


class SweepSummary(BaseModel):
    id: str
    url: str = Field(description="The sweep's page. Anyone who has it can look.")
    title: str
    status: Literal["queued", "running", "finished", "failed"]
    stop_reason: Literal["completed", "cancelled"] | None
    error: str | None = Field(description="Why the sweep failed.")
    fields: list[str] = Field(description="The fields that vary.")
    cells: int
    done: int
    diverged: int
    progress: float = Field(description="The share of the work that is done, from 0 to 1.")
    seconds_left: float | None
    best: Best | None
    created_at: datetime
    engine_version: str
    owned: bool = Field(description="Whether the caller owns it.")


class SweepNews(SweepSummary):
    results: list[CellResult]


class Sweep(SweepNews):
    spec: SweepSpec
    axes: dict[str, list[Any]] = Field(description="Each varied field's values.")
    boundary: Boundary | None = Field(description="Theory's edge of stability, where it is known.")
    owner_token: str | None = Field(None, description="Given once, to a caller who came without a credential.")


class SweepList(BaseModel):
    items: list[SweepSummary]
    next: str | None = Field(description="The address of the next page.")


class Cell(BaseModel):
    cell: int
    values: dict[str, Any]
    spec: RunSpec = Field(description="Run alone, it gives the cell's result.")
    note: str | None = Field(description="Why this caller cannot run it.")


class Preset(BaseModel):
    name: str
    title: str
    question: str
    cells: int
    sweep: SweepSpec


class PresetList(BaseModel):
    items: list[Preset]


def sweep_summary(request: Request, row: sweeps.SweepRow, owner: str, pace: Pace | None) -> dict[str, Any]:
    stored, active = row._asdict(), row.status in ("queued", "running")
    pace = pace if active else None
    return {
        **{name: stored[name] for name in SweepSummary.model_fields if name in stored},
        "url": f"{request.base_url}s/{row.id}",
        "status": "running" if pace and pace.seconds_left is not None else row.status,
        "progress": pace.share_done if pace else row.done / row.cells,
        "seconds_left": pace.seconds_left if pace else None if active else 0,
        "created_at": datetime.fromtimestamp(row.created_at, UTC),
        "owned": row.owner == owner,
    }


def json_list(items: Iterable[bytes]) -> orjson.Fragment:
    return orjson.Fragment(b"[" + b",".join(items) + b"]")
