"""Starting, listing and managing runs."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query, Response
from pydantic import Field

from app.callers import Caller, CallerDep
from app.routes.answers import Run, RunList, json_answer, run_summary, whole_run
from app.routes.paging import Paging
from app.services import Services, ServicesDep
from app.store import runs
from engine.spec.fields import Part, Title
from engine.spec.run import SPECS, RunSpec, with_changes

router = APIRouter(prefix="/runs", tags=["Runs"])

Wait = Annotated[float, Query(ge=0, le=3600, description="Answer when the run has ended, or after this many seconds.")]


class Rename(Part):
    title: Title


class Fork(Part):
    set: dict[str, Any] = Field({}, description="New values, by dotted field name.", examples=[{"batch_size": 1}])


async def _owned(run_id: str, services: ServicesDep, caller: CallerDep) -> str:
    caller.require_owner(await services.database.read(runs.get, run_id))
    return run_id


OwnedId = Annotated[str, Depends(_owned)]


async def _run(services: Services, caller: Caller, run_id: str, wait: float = 0) -> dict[str, Any]:
    if wait:
        await services.supervisor.wait_for_end(run_id, wait)
    run = await services.database.read(whole_run, caller.request, run_id, caller.owner)
    return run | {"error": services.supervisor.error_of(run_id, run["error"])}


@router.post("", status_code=201, response_model=Run)
async def start_run(
    spec: Annotated[RunSpec, Body()],
    services: ServicesDep,
    caller: CallerDep,
    wait: Wait = 0,
    saved: Annotated[bool, Query(description="An unsaved run is not listed, and is cleared after a day.")] = True,
) -> Response:
    """Train a spec in the background. Every field has a default, so `{}` is a run."""
    [run_id] = await services.start_runs(caller.owner, [spec], saved)
    return caller.created(await _run(services, caller, run_id, wait))


@router.get("", response_model=RunList)
async def list_runs(services: ServicesDep, caller: CallerDep, page: Annotated[Paging, Depends()]) -> Response:
    """The caller's saved runs, newest first."""
    rows = await services.database.read(runs.of_owner, caller.owner, page.place, page.limit + 1)
    return page.answer(rows, lambda row: run_summary(caller.request, row, caller.owner))


@router.get("/{run_id}", response_model=Run)
async def read_run(run_id: str, services: ServicesDep, caller: CallerDep, wait: Wait = 0) -> Response:
    return json_answer(await _run(services, caller, run_id, wait))


@router.patch("/{run_id}", response_model=Run)
async def rename_run(run_id: OwnedId, body: Rename, services: ServicesDep, caller: CallerDep) -> Response:
    await services.database.write(runs.rename, run_id, body.title)
    return json_answer(await _run(services, caller, run_id))


@router.delete("/{run_id}", status_code=204)
async def delete_run(run_id: OwnedId, services: ServicesDep) -> None:
    await services.supervisor.delete(run_id)


@router.post("/{run_id}/pause", response_model=Run)
async def pause_run(run_id: OwnedId, services: ServicesDep, caller: CallerDep) -> Response:
    """Like resume and cancel, this leaves a run that has already ended as it is."""
    await services.supervisor.pause(run_id)
    return json_answer(await _run(services, caller, run_id))


@router.post("/{run_id}/resume", response_model=Run)
async def resume_run(run_id: OwnedId, services: ServicesDep, caller: CallerDep) -> Response:
    await services.supervisor.resume(run_id, caller.owner)
    return json_answer(await _run(services, caller, run_id))


@router.post("/{run_id}/cancel", response_model=Run)
async def cancel_run(run_id: OwnedId, services: ServicesDep, caller: CallerDep) -> Response:
    await services.supervisor.cancel(run_id)
    return json_answer(await _run(services, caller, run_id))


@router.post("/{run_id}/fork", status_code=201, response_model=Run)
async def fork_run(
    run_id: str, services: ServicesDep, caller: CallerDep, body: Fork | None = None, wait: Wait = 0
) -> Response:
    """Train anyone's run again as one's own, with some fields changed if wished."""
    original = await services.database.read(runs.get_spec, run_id)
    spec = await services.compute(lambda: with_changes(SPECS.validate_json(original), body.set if body else {}))
    [fork_id] = await services.start_runs(caller.owner, [spec], parent_id=run_id)
    return caller.created(await _run(services, caller, fork_id, wait))
