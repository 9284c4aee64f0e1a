"""Links that open the same runs, step and view for anyone."""

from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from app.callers import CallerDep
from app.encoding import to_json
from app.routes.answers import json_answer, page_url
from app.routes.previews import SomeRuns
from app.services import ServicesDep
from app.store import runs, shares
from engine.errors import InputError, at_most, require
from engine.spec.fields import PLAIN_JSON

router = APIRouter(prefix="/shares", tags=["Shares"])

MAX_VIEW_BYTES = 16_384


class NewShare(SomeRuns):
    view: Annotated[dict[str, Any], PLAIN_JSON] = Field({}, description="The page's step, panels and cameras.")


def check_view(view: dict[str, Any]) -> None:
    try:
        at_most(len(to_json(view)), MAX_VIEW_BYTES, "view", "its size in bytes")
    except TypeError as error:
        raise InputError("view", f"expected plain JSON: {error}") from None


@router.post("", status_code=201)
async def share_runs(body: NewShare, services: ServicesDep, caller: CallerDep) -> Response:
    """Save these runs, given as ids or specs, and return a `url` that shows them together."""
    check_view(body.view)
    for run_id in (run for run in body.runs if isinstance(run, str)):
        row = await services.database.read(runs.get, run_id)
        require(row.saved or row.owner == caller.owner, "runs", "an unsaved run can be shared only by its owner")
    started = iter(await services.start_runs(caller.owner, [run for run in body.runs if not isinstance(run, str)]))
    run_ids = [run if isinstance(run, str) else next(started) for run in body.runs]
    share_id = await services.database.write(shares.add, caller.owner, run_ids, body.view)
    return caller.created({"id": share_id, "url": page_url(caller.request, run_ids[0], share_id), "runs": run_ids})


@router.get("/{share_id}")
async def read_share(share_id: str, services: ServicesDep) -> Response:
    """The ids of its `runs`, how many more have been `deleted`, and its `view`."""
    return json_answer(await services.database.read(shares.read, share_id))
