"""The shapes of the API's answers. The models document them; the bytes come straight from the arrays."""

from datetime import UTC, datetime
from typing import Any, Literal

import orjson
from fastapi import Request, Response
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from app.encoding import to_json
from app.store import contents, runs
from engine.spec.run import RunSpec


class RunSummary(BaseModel):
    id: str
    url: str = Field(description="The run's page. Anyone who has it can look.")
    share_url: str | None = Field(description="The latest link that the owner made with this run in it.")
    title: str
    status: Literal["queued", "running", "paused", "finished", "failed"]
    stop_reason: str | None
    error: str | None = Field(description="Why the run failed, was paused by the server, or is held up.")
    step: int
    planned_steps: int
    metrics: dict[str, float]
    created_at: datetime
    engine_version: str
    saved: bool
    unsealed: bool = Field(description="Whether its owner has asked for the test score.")
    owned: bool = Field(description="Whether the caller owns it.")


class Run(RunSummary):
    spec: RunSpec = Field(description="With every default resolved.")
    weights: list[float]
    parent_id: str | None = Field(description="The run that it was forked from. Told to the owner only.")
    owner_token: str | None = Field(None, description="Given once, to a caller who came without a credential.")


class RunList(BaseModel):
    items: list[RunSummary]
    next: str | None = Field(description="The address of the next page.")


def json_answer(body: Any, status: int = 200) -> Response:
    return Response(to_json(body), status, media_type="application/json")


def page_url(request: Request, run_id: str, share_id: str | None = None) -> str:
    return f"{request.base_url}r/{run_id}" + (f"?view={share_id}" if share_id else "")


def run_summary(request: Request, row: runs.RunRow, owner: str | None) -> dict[str, Any]:
    """A share or a parent would lead to other runs, so only the owner is told of them."""
    owned, stored = row.owner == owner, row._asdict()
    return {
        **{name: stored[name] for name in RunSummary.model_fields if name in stored},
        "url": page_url(request, row.id),
        "share_url": page_url(request, row.id, row.share_id) if owned and row.share_id else None,
        "created_at": datetime.fromtimestamp(row.created_at, UTC),
        "owned": owned,
    }


def whole_run(connection: Connection, request: Request, run_id: str, owner: str) -> dict[str, Any]:
    row = runs.get(connection, run_id)
    return {
        **run_summary(request, row, owner),
        "parent_id": row.parent_id if row.owner == owner else None,
        "spec": orjson.Fragment(contents.read_spec(connection, run_id)),
        "weights": contents.read_state(connection, run_id).frame_weights,
    }
