"""Starting, reading and managing sweeps."""

from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Depends, HTTPException, Query, Response
from sqlalchemy import Connection

from app.callers import Caller, CallerDep
from app.encoding import to_json
from app.routes.answers import json_answer
from app.routes.document import media
from app.routes.paging import Paging
from app.routes.runs import Rename
from app.routes.sweep_answers import Cell, PresetList, Sweep, SweepList, SweepNews, json_list, sweep_summary
from app.services import Services, ServicesDep
from app.spreadsheets import CSV, csv_answer
from app.store import runs, sweeps, uploads
from engine.spec.fields import Part
from engine.spec.run import RunSpec, with_changes
from engine.supplies import uploads_in
from engine.sweeps.grid import lay_out
from engine.sweeps.presets import PRESETS, presets_for
from engine.sweeps.spec import SweepSpec

router = APIRouter(prefix="/sweeps", tags=["Sweeps"])

Wait = Annotated[float, Query(ge=0, le=3600, description="Answer once the sweep has ended, or after so many seconds.")]
NO_COPY = (
    "This cell cannot be opened, because its upload is deleted or someone else's. "
    "A sweep whose cells differ in their rows or their split keeps no copy of the data."
)


class Base(Part):
    base: RunSpec


async def _owned(sweep_id: str, services: ServicesDep, caller: CallerDep) -> str:
    caller.require_owner(await services.database.read(sweeps.get, sweep_id), "sweep")
    return sweep_id


OwnedId = Annotated[str, Depends(_owned)]


def _summary(services: Services, caller: Caller, row: sweeps.SweepRow) -> dict[str, Any]:
    summary = sweep_summary(caller.request, row, caller.owner, services.sweeper.paces.get(row.id))
    return summary | {"error": services.supervisor.error_of(row.id, row.error)}


async def _sweep(services: Services, caller: Caller, sweep_id: str, wait: float = 0) -> dict[str, Any]:
    def read(connection: Connection) -> tuple[sweeps.SweepRow, dict[str, Any]]:
        stored = sweeps.get_plan(connection, sweep_id, "spec", "axes", "boundary")
        results = sweeps.get_results(connection, sweep_id)
        plan = {"spec": orjson.Fragment(stored.spec), "axes": orjson.Fragment(stored.axes), "boundary": stored.boundary}
        return sweeps.get(connection, sweep_id), plan | {
            "results": json_list(map(results.__getitem__, sorted(results)))
        }

    if wait:
        await services.sweeper.wait(sweep_id, wait)
    row, contents = await services.database.read(read)
    return _summary(services, caller, row) | contents


@router.post("", status_code=201, response_model=Sweep)
async def start_sweep(spec: SweepSpec, services: ServicesDep, caller: CallerDep, wait: Wait = 0) -> Response:
    """Check every cell, then train them all in the background."""
    try:
        sweep_id = await services.sweeper.start(caller.owner, spec)
    except InterruptedError:
        raise HTTPException(503, "The server is stopping, and has not started this sweep.") from None
    return caller.created(await _sweep(services, caller, sweep_id, wait))


@router.get("", response_model=SweepList)
async def list_sweeps(services: ServicesDep, caller: CallerDep, page: Annotated[Paging, Depends()]) -> Response:
    """The caller's sweeps, newest first."""
    rows = await services.database.read(sweeps.of_owner, caller.owner, page.place, page.limit + 1)
    return page.answer(rows, lambda row: _summary(services, caller, row))


@router.post("/presets", response_model=PresetList)
async def suggest_sweeps(body: Base, services: ServicesDep, caller: CallerDep) -> Response:
    """The usual sweeps, with ranges that suit this run. Nothing is started."""

    def describe(name: str, sweep: SweepSpec) -> dict[str, Any]:
        about = {"name": name, "title": PRESETS[name].title, "question": PRESETS[name].question}
        return about | {"cells": len(lay_out(sweep).places), "sweep": orjson.Fragment(sweep.model_dump_json())}

    def suggest() -> Response:
        suited = presets_for(body.base, services.supplier.grant(body.base, caller.owner).fetch())
        return json_answer({"items": [describe(name, sweep) for name, sweep in suited.items()]})

    return await services.compute(suggest)


@router.get("/{sweep_id}", response_model=Sweep)
async def read_sweep(sweep_id: str, services: ServicesDep, caller: CallerDep, wait: Wait = 0) -> Response:
    """With the cells that have ended, in the order of their numbers."""
    return json_answer(await _sweep(services, caller, sweep_id, wait))


@router.get("/{sweep_id}/results", response_model=SweepNews)
async def read_new_results(
    sweep_id: str,
    services: ServicesDep,
    caller: CallerDep,
    after: Annotated[int, Query(ge=0, le=10**9, description="The `done` of the reader's last answer.")] = 0,
    wait: Annotated[float, Query(ge=0, le=3600, description="The most seconds to wait for a cell or the end.")] = 0,
) -> Response:
    """The sweep's progress, with only the cells that are new."""
    if wait:
        await services.sweeper.wait(sweep_id, wait, after)
    row, new = await services.database.read(lambda c: (sweeps.get(c, sweep_id), sweeps.get_results(c, sweep_id, after)))
    return json_answer(_summary(services, caller, row) | {"results": json_list(new.values())})


@router.get("/{sweep_id}/results.csv", response_class=Response, responses=media(CSV))
async def download_results(sweep_id: str, services: ServicesDep) -> Response:
    """A row for each cell that has ended."""
    return await services.database.read(_as_csv, sweep_id)


def _as_csv(connection: Connection, sweep_id: str) -> Response:
    def plain(value: Any) -> Any:
        return to_json(value).decode() if isinstance(value, list | dict | bool) else value

    grid, summaries = sweeps.get_grid(connection, sweep_id), sorted(sweeps.get_summaries(connection, sweep_id))
    names = list(dict.fromkeys(name for summary in summaries for name in summary.metrics))
    rows = (
        [cell, *map(plain, grid.values(cell).values()), reason, step, *map(metrics.get, names)]
        for cell, reason, step, metrics in summaries
    )
    return csv_answer(f"sweep-{sweep_id[:8]}", ["cell", *grid.axes, "stop_reason", "step", *names], rows)


@router.get("/{sweep_id}/cells/{cell}", response_model=Cell)
async def read_cell(sweep_id: str, cell: int, services: ServicesDep, caller: CallerDep) -> Response:
    """A cell's whole spec, for `POST /runs` or the playground."""

    def read(connection: Connection) -> Response:
        row = sweeps.get(connection, sweep_id)
        if not 0 <= cell < row.cells:
            raise runs.NotFoundError(f"There is no such cell. This sweep's are numbered 0 to {row.cells - 1}.")
        values = sweeps.get_grid(connection, sweep_id).values(cell)
        spec = sweeps.borrowing(with_changes(sweeps.get_spec(connection, sweep_id).base, values), row.run_id)
        in_reach = row.run_id or uploads.are_owned(connection, caller.owner, set(uploads_in(spec).values()))
        note = None if in_reach else NO_COPY
        return json_answer(
            {"cell": cell, "values": values, "spec": orjson.Fragment(spec.model_dump_json()), "note": note}
        )

    return await services.database.read(read)


@router.patch("/{sweep_id}", response_model=Sweep)
async def rename_sweep(sweep_id: OwnedId, body: Rename, services: ServicesDep, caller: CallerDep) -> Response:
    await services.database.write(sweeps.rename, sweep_id, body.title)
    return json_answer(await _sweep(services, caller, sweep_id))


@router.post("/{sweep_id}/cancel", response_model=Sweep)
async def cancel_sweep(sweep_id: OwnedId, services: ServicesDep, caller: CallerDep) -> Response:
    """Finished cells are kept. A sweep that has already ended is left as it is."""
    await services.sweeper.cancel(sweep_id)
    return json_answer(await _sweep(services, caller, sweep_id))


@router.delete("/{sweep_id}", status_code=204)
async def delete_sweep(sweep_id: OwnedId, services: ServicesDep) -> None:
    await services.sweeper.delete(sweep_id)
