"""Downloads of a run, and importing one."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response, UploadFile

from app.callers import CallerDep
from app.encoding import to_json
from app.exports import importing, numbers, offline, pytorch, run_file
from app.exports.answers import PageRequest
from app.exports.calls import calls
from app.exports.limits import MAX_FILE_BYTES
from app.routes.answers import Run, json_answer, whole_run
from app.routes.document import media
from app.routes.shares import check_view
from app.services import Services, ServicesDep
from app.spreadsheets import CSV, csv_answer
from app.store import runs
from engine.errors import InputError, require
from engine.recording import Recording
from engine.spec.run import SPECS

router = APIRouter(tags=["Exports"])

Step = Annotated[int | None, Query(ge=0, description="By default the last one.")]
Panels = Annotated[str | None, Query(max_length=1000, description="Their ids, with commas. By default the usual ones.")]


def _download(content: bytes | str, name: str, media_type: str) -> Response:
    """`name` must be the server's own text."""
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})


async def _export(services: Services, run_id: str, write: Callable[[Recording], Response]) -> Response:
    return await services.compute(lambda: write(services.recordings.of(run_id)))


@router.get("/runs/{run_id}/export/frames.csv", response_class=Response, responses=media(CSV))
async def export_frames(run_id: str, services: ServicesDep) -> Response:
    """A row for each frame: the step, the metrics and, for a small model, the weights."""
    return await _export(services, run_id, lambda run: csv_answer("frames", *numbers.frame_table(run.log)))


@router.get("/runs/{run_id}/export/weights.npz", response_class=Response, responses=media("application/zip"))
async def export_weights_for_numpy(run_id: str, services: ServicesDep, step: Step = None) -> Response:
    """The `step`, the flat `weights`, and each layer's arrays, for `numpy.load`."""

    def write(run: Recording) -> Response:
        return _download(numbers.as_npz(numbers.named_weights(run, step)), "weights.npz", "application/zip")

    return await _export(services, run_id, write)


@router.get("/runs/{run_id}/export/weights.json")
async def export_weights(run_id: str, services: ServicesDep, step: Step = None) -> Response:
    """The same, as JSON."""

    def write(run: Recording) -> Response:
        return _download(to_json(numbers.named_weights(run, step)), "weights.json", "application/json")

    return await _export(services, run_id, write)


@router.get("/runs/{run_id}/export/train.py", response_class=Response, responses=media("text/x-python"))
async def export_script(run_id: str, services: ServicesDep) -> Response:
    """A PyTorch script that reproduces a dense network's losses, or a 422 with the reason why none would."""
    return await _export(services, run_id, lambda run: _download(pytorch.script(run), "train.py", "text/x-python"))


@router.get("/runs/{run_id}/export/calls")
async def export_calls(run_id: str, request: Request, services: ServicesDep) -> Response:
    """The `curl` and `python` calls that train this run again. `no_script` is why it has no PyTorch script, or null."""
    stored = await services.database.read(runs.get_spec, run_id)

    def write() -> Response:
        spec, reason = SPECS.validate_json(stored), None
        try:
            pytorch.check_possible(spec)
        except InputError as error:
            reason = error.message
        written = calls(spec, str(request.base_url).rstrip("/"), bool(services.settings.class_key))
        return json_answer(written | {"no_script": reason})

    return await services.compute(write)


@router.get("/runs/{run_id}/export/run.ravine", response_class=Response, responses=media("application/zip"))
async def export_run(run_id: str, services: ServicesDep, caller: CallerDep) -> Response:
    """The whole run, for POST /runs/import. Only its owner's file has an upload's test rows."""
    row = await services.database.read(runs.get, run_id)

    def write(run: Recording) -> Response:
        return _download(run_file.write(run, row, row.owner == caller.owner), "run.ravine", "application/zip")

    return await _export(services, run_id, write)


@router.post("/runs/import", status_code=201, response_model=Run, max_body_size=MAX_FILE_BYTES)
async def import_run(file: UploadFile, services: ServicesDep, caller: CallerDep) -> Response:
    """Take in a run that a Ravine server exported, as the caller's own. An unfinished one arrives paused."""
    imported = await services.compute(lambda: importing.checked(run_file.read(file.file)))
    run_id = await services.database.write(importing.add, caller.owner, imported)
    return caller.created(await services.database.read(whole_run, caller.request, run_id, caller.owner))


@router.get("/runs/{run_id}/export/page.html", response_class=Response, responses=media("text/html"))
async def export_page(run_id: str, services: ServicesDep, panels: Panels = None) -> Response:
    """One HTML file that plays the run without a server."""
    await services.database.read(runs.get, run_id)
    view = {"panels": {"any": panels.split(",")}} if panels else {}
    return await export_comparison(PageRequest.model_validate({"runs": [run_id], "view": view}), services)


@router.post("/exports/page", response_class=Response, responses=media("text/html"))
async def export_comparison(body: PageRequest, services: ServicesDep) -> Response:
    """The same for several runs, a view, and only what its panels need."""
    require(body.selected < len(body.runs), "selected", f"expected an index below {len(body.runs)}")
    check_view(body.view)
    rows = [await services.database.read(runs.get, run_id) for run_id in body.runs]
    text = await services.compute(lambda: offline.page([services.recordings.of(row.id) for row in rows], rows, body))
    return _download(text, "page.html", "text/html")
