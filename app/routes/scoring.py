"""A network beside its baselines, its sealed test, and its predictions for new rows."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Form, Header, Query, Response
from pydantic import Field, Json, StrictFloat, StrictStr

from app.callers import CallerDep
from app.routes.answers import json_answer
from app.routes.document import media
from app.routes.looking import look
from app.routes.previews import RunReference
from app.routes.runs import OwnedId
from app.services import Services, ServicesDep
from app.settings import MAX_UPLOAD_BYTES
from app.spreadsheets import CSV, csv_answer
from app.store import runs
from app.uploads import FileForm
from engine.data.table import TEST
from engine.errors import require
from engine.limits import MAX_ROWS
from engine.recording import Recording
from engine.scoring.new_rows import columns_of_rows, feature_columns, readable
from engine.spec.fields import Part, one_error
from engine.spec.run import RunSpec
from engine.tables.reading import Reading, ReadTable, read_table
from engine.tables.sheet import Column
from engine.views import View, scoring
from engine.views.landscape import Step

router = APIRouter(tags=["Scoring"])

Accept = Annotated[str, Header(description="With `text/csv`: the rows as they were sent, with the predictions added.")]
AS_CSV = media(CSV)
Cell = StrictFloat | StrictStr | None
Row = Annotated[
    Annotated[list[Cell], Field(fail_fast=True)] | Annotated[dict[str, Cell], Field(fail_fast=True)],
    one_error("a list of numbers, texts or nulls, or an object of those"),
]


class Rows(Part):
    rows: list[Row] = Field(
        min_length=1,
        max_length=MAX_ROWS,
        fail_fast=True,
        description="In the data's own units: lists in the order of the features, or objects by their names.",
    )
    step: Step = None


class RowsFile(FileForm):
    step: Step = None


class PreviewRowsFile(RowsFile):
    run: Json[RunReference] = Field(description="A run's id or a spec, as JSON.")


@router.get("/runs/{run_id}/evaluation")
async def read_evaluation(
    run_id: str, services: ServicesDep, step: Annotated[int | None, Query(ge=0)] = None
) -> Response:
    """The run's scores and mistakes beside a constant's and a linear model's. `test` is null until it is unsealed."""
    unsealed = (await services.database.read(runs.get, run_id)).unsealed
    return await look(services, [run_id], lambda recording: scoring.evaluation(recording, step, unsealed))


@router.post("/runs/{run_id}/unseal")
async def unseal_run(run_id: OwnedId, services: ServicesDep) -> Response:
    """Score the finished run on its test rows. From then on, anyone with its link sees that score."""
    parts = await services.compute(lambda: services.recordings.of(run_id).network.data.parts)
    require(np.any(parts == TEST), "data.split", "this run has no test rows")
    has_ended = await services.database.write(runs.change, run_id, ("finished",), unsealed=True)
    require(has_ended, "status", "the test rows judge a finished run: wait for it, or cancel it")
    return await read_evaluation(run_id, services)


@router.post("/runs/{run_id}/predict", responses=AS_CSV)
async def predict_rows(run_id: str, body: Rows, services: ServicesDep, accept: Accept = "") -> Response:
    """What the run says of new rows, after this many updates. By default after all."""

    def answer() -> Response:
        recording = services.recordings.of(run_id)
        columns = columns_of_rows(recording.network.data.source, body.rows)
        return _answer(scoring.predictions(recording, body.step, columns, "rows"), columns, accept)

    return await services.compute(answer)


@router.post("/runs/{run_id}/predict/file", responses=AS_CSV, max_body_size=MAX_UPLOAD_BYTES)
async def predict_file(
    run_id: str,
    form: Annotated[RowsFile, Form(media_type="multipart/form-data")],
    services: ServicesDep,
    accept: Accept = "",
) -> Response:
    """The same for a table, which is read as an upload is. It is not kept."""
    return await _predict_file(services, run_id, "", form, accept)


@router.post("/preview/predict", responses=AS_CSV, max_body_size=MAX_UPLOAD_BYTES)
async def preview_predict(
    form: Annotated[PreviewRowsFile, Form(media_type="multipart/form-data")],
    services: ServicesDep,
    caller: CallerDep,
    accept: Accept = "",
) -> Response:
    """The same for a run's id, or for a spec as far as a preview trains it."""
    return await _predict_file(services, form.run, caller.owner, form, accept)


async def _predict_file(services: Services, run: str | RunSpec, owner: str, form: RowsFile, accept: str) -> Response:
    recording: Recording = await services.compute(lambda: services.recordings.of(run, owner))
    table = recording.network.data.source

    def read(content: bytes, reading: Reading) -> ReadTable:
        """The run knows which columns are text, which words are labels, and what stands for a missing value."""
        texts = [name for name, labels in zip(table.names, table.categories or (), strict=False) if labels is not None]
        known = {
            "text_columns": [*reading.text_columns, *texts],
            "kept_labels": [
                *reading.kept_labels,
                *(label for labels in table.categories or () for label in labels or ()),
            ],
            "missing_values": [*reading.missing_values, *table.notes.get("missing_values", ())],
        }
        return read_table(content, reading.model_copy(update=known), expected=table.names)

    file = await form.read(read)

    def answer() -> Response:
        columns = feature_columns(table, file.sheet, bool(file.reading.header))
        found = scoring.predictions(recording, form.step, columns, "file") | {"notes": file.notes}
        return _answer(found, file.sheet.columns, accept)

    return await services.compute(answer)


def _answer(found: View, given: Sequence[Column], accept: str) -> Response:
    if CSV not in accept:
        return json_answer(found)
    columns = [*((column.name, readable(column.values, column.labels)) for column in given), *_predicted(found)]
    names, cells = zip(*columns, strict=True)
    return csv_answer("predictions", names, zip(*cells, strict=True))


def _predicted(found: View) -> Iterator[tuple[str, list[Any]]]:
    name = f"predicted {found['target']}"
    if found["classes"]:
        yield name, found["predictions"]
        for label, beliefs in zip(found["classes"], found["probabilities"].T, strict=True):
            yield f"probability of {label}", beliefs.tolist()
    elif found["predictions"].ndim == 1:
        yield name, found["predictions"].tolist()
    else:
        yield from ((f"{name} {k + 1}", output.tolist()) for k, output in enumerate(found["predictions"].T))
