"""Server-sent events. A stream only reads the stored log from a cursor, so live and replay are the same thing."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.responses import StreamingResponse
from sqlalchemy import Connection

from app.encoding import frame_columns, to_json
from app.routes.answers import run_summary
from app.services import Services, ServicesDep
from app.settings import MAX_COMPARED
from app.store import contents, runs
from engine.errors import require
from engine.log import Log

router = APIRouter(tags=["Streams"], default_response_class=StreamingResponse)

HEARTBEAT = 15  # seconds
CURSORS = r"^(-?[0-9]{1,12}(,-?[0-9]{1,12})*)?$"
LastEventId = Annotated[str, Header(pattern=CURSORS)]
After = Annotated[str, Query(pattern=CURSORS, description="The last step that the reader has, for each run.")]
Weights = Annotated[bool | None, Query(description="Whether frames carry weights. By default, up to 64 of them.")]


@router.get("/runs/{run_id}/events")
async def follow_run(
    run_id: str,
    request: Request,
    services: ServicesDep,
    last_event_id: LastEventId = "",
    after: After = "",
    weights: Weights = None,
) -> Response:
    """`frames` with columns as they come, `status` when that changes, and at last `end` with the run's summary."""
    await services.database.read(runs.get, run_id)
    return _stream(request, services, [run_id], last_event_id or after, weights, lambda _, data: data)


@router.get("/events")
async def follow_runs(
    run: Annotated[list[str], Query(min_length=1, max_length=MAX_COMPARED)],
    request: Request,
    services: ServicesDep,
    last_event_id: LastEventId = "",
    after: After = "",
    weights: Weights = None,
) -> Response:
    """Several runs in one stream, because browsers allow few connections. Each event's data is {run, data}."""
    return _stream(
        request, services, run, last_event_id or after, weights, lambda run, data: {"run": run, "data": data}
    )


def _news(connection: Connection, run_id: str, cursor: int) -> tuple[runs.RunRow, Log | None]:
    return runs.get(connection, run_id), contents.read_log(connection, run_id, cursor)


def _stream(
    request: Request,
    services: Services,
    run_ids: list[str],
    after: str,
    weights: bool | None,
    wrap: Callable[[str, Any], Any],
) -> Response:
    steps = [int(step) for step in after.split(",")] if after else [-1] * len(run_ids)
    require(len(steps) == len(set(run_ids)) == len(run_ids), "after", "expected different runs, and a step for each")
    cursors = dict(zip(run_ids, steps, strict=True))
    statuses = dict.fromkeys(run_ids, "running")  # of the runs that have not ended

    def event(name: str, run_id: str, data: Any) -> bytes:
        head = f"event: {name}\nid: {','.join(map(str, cursors.values()))}\ndata: "
        return head.encode() + to_json(wrap(run_id, data)) + b"\n\n"

    async def catch_up(run_id: str) -> AsyncIterator[bytes]:
        try:
            row, log = await services.database.read(_news, run_id, cursors[run_id])
        except runs.NotFoundError:
            del statuses[run_id]
            yield event("end", run_id, {"id": run_id, "status": "deleted"})
            return
        if log:
            cursors[run_id] = int(log.steps[-1])
            yield event("frames", run_id, frame_columns(log, weights))
        if row.status in runs.ENDED:
            del statuses[run_id]
            yield event("end", run_id, run_summary(request, row, None))
        elif (row.status == "paused") != (statuses[run_id] == "paused"):
            statuses[run_id] = row.status
            yield event("status", run_id, {"status": row.status})

    async def events() -> AsyncIterator[bytes]:
        with services.supervisor.watching(run_ids) as changed:
            while not services.supervisor.closing:
                changed.clear()
                for run_id in list(statuses):
                    async for message in catch_up(run_id):
                        yield message
                if not statuses:
                    return
                try:
                    await asyncio.wait_for(changed.wait(), HEARTBEAT)
                except TimeoutError:
                    yield b": still here\n\n"

    return StreamingResponse(events(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
