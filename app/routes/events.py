"""Server-sent events. A stream only reads the stored log from a cursor, so live and replay are the same thing."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Annotated, Any, NamedTuple

import orjson
from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.responses import StreamingResponse
from sqlalchemy import Connection

from app.encoding import frame_columns, to_json
from app.routes.answers import run_summary
from app.services import Services, ServicesDep
from app.settings import MAX_COMPARED
from app.store import contents, runs
from engine.errors import require

router = APIRouter(tags=["Streams"], default_response_class=StreamingResponse)

HEARTBEAT = 15  # seconds
ENOUGH_BYTES = 2**17  # of the stored log for one event, which is all that a stalled reader keeps in memory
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
    stay: Annotated[bool, Query(description="If false, the stream closes with `later` once it has caught up.")] = True,
) -> Response:
    """Several runs in one stream, because browsers allow few connections. Each event's data is {run, data}."""
    return _stream(
        request, services, run, last_event_id or after, weights, lambda run, data: {"run": run, "data": data}, stay
    )


class _News(NamedTuple):
    row: runs.RunRow
    frames: orjson.Fragment | None
    cursor: int


def _news(connection: Connection, run_id: str, cursor: int, weights: bool | None) -> _News:
    row = runs.get(connection, run_id)
    if log := cursor < row.step and contents.read_log(connection, run_id, cursor, ENOUGH_BYTES):
        return _News(row, orjson.Fragment(to_json(frame_columns(log, weights))), int(log.steps[-1]))
    return _News(row, None, cursor)


def _stream(
    request: Request,
    services: Services,
    run_ids: list[str],
    after: str,
    weights: bool | None,
    wrap: Callable[[str, Any], Any],
    stay: bool = True,
) -> Response:
    steps = [int(step) for step in after.split(",")] if after else [-1] * len(run_ids)
    require(len(steps) == len(set(run_ids)) == len(run_ids), "after", "expected different runs, and a step for each")
    cursors = dict(zip(run_ids, steps, strict=True))
    # For each run that has not ended: whether it is paused and its error, as the reader knows them, if it does.
    standings: dict[str, tuple[bool, str | None] | None] = dict.fromkeys(run_ids, (False, None) if stay else None)
    watchers = services.supervisor.watchers

    def event(name: str, run_id: str, data: Any) -> bytes:
        head = f"event: {name}\nid: {','.join(map(str, cursors.values()))}\ndata: "
        return head.encode() + to_json(wrap(run_id, data)) + b"\n\n"

    async def catch_up(run_id: str) -> AsyncIterator[bytes]:
        try:
            while True:
                row, frames, cursors[run_id] = await watchers.read(_news, run_id, cursors[run_id], weights)
                if frames:
                    yield event("frames", run_id, frames)
                if not frames or cursors[run_id] >= row.step:
                    break
        except runs.NotFoundError:
            del standings[run_id]
            yield event("end", run_id, {"id": run_id, "status": "deleted"})
            return
        error = services.supervisor.error_of(run_id, row.error)
        if row.status in runs.ENDED:
            del standings[run_id]
            yield event("end", run_id, run_summary(request, row, None))
        elif standings[run_id] != (standing := (row.status == "paused", error)):
            standings[run_id] = standing
            yield event("status", run_id, {"status": row.status} | ({"error": error} if error else {}))

    async def events() -> AsyncIterator[bytes]:
        with watchers.watching(run_ids) as changed:
            while not watchers.closing:
                changed.clear()
                for run_id in list(standings):
                    async for message in catch_up(run_id):
                        yield message
                if not standings:
                    return
                if not stay:
                    yield b"event: later\ndata: {}\n\n"
                    return
                try:
                    async with asyncio.timeout(HEARTBEAT):
                        await changed.wait()
                except TimeoutError:
                    yield b": still here\n\n"

    return StreamingResponse(events(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
