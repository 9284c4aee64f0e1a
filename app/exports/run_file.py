"""A whole run as one file: a zip archive of a description in JSON and of arrays in the safetensors format."""

import io
import zipfile
import zlib
from dataclasses import dataclass, replace
from typing import Annotated, Any, BinaryIO, Literal

import numpy as np
import orjson
from pydantic import Field, StrictFloat, StrictInt, StrictStr, ValidationError
from safetensors import SafetensorError

from app.bodies import values_in
from app.encoding import pack, to_json, unpack
from app.exports.limits import MAX_ARRAY_BYTES, MAX_DESCRIPTION_BYTES, MAX_DESCRIPTION_VALUES, MAX_FILE_BYTES
from app.store.contents import METRIC
from app.store.runs import RunRow
from engine.arrays import Arrays
from engine.data.table import Table
from engine.errors import InputError, at_most, require
from engine.recording import Recording
from engine.spec.fields import PLAIN_JSON, Part
from engine.spec.run import RunSpec, complaint, field_name
from engine.supplies import Loan, uploaded_data, uploads_in
from engine.tables.limits import check_members

FORMAT, VERSION = "ravine-run", 1
DESCRIPTION, ARRAYS = "run.json", "arrays.safetensors"
MOST_BYTES = {DESCRIPTION: MAX_DESCRIPTION_BYTES, ARRAYS: MAX_ARRAY_BYTES}
NOT_A_RUN = "this is not a run file: expected what a Ravine server exports as a .ravine file"

Texts = Annotated[list[StrictStr], Field(fail_fast=True)]
ByRule = Literal["steps", "epochs", "target_loss", "min_gradient", "min_change", "patience"]
StopReason = Literal[ByRule, "diverged", "undefined", "converged", "cycled", "cancelled"]


class Labels(Part):
    names: Texts
    classes: list[StrictStr | Annotated[StrictInt, Field(gt=-(2**53), lt=2**53)] | StrictFloat] | None = Field(
        fail_fast=True
    )
    categories: list[Texts | None] | None = Field(fail_fast=True)
    notes: Annotated[dict[str, Any], PLAIN_JSON]


class Description(Part):
    format: str
    version: int
    engine_version: str = Field(max_length=32)
    spec: RunSpec
    labels: Labels | None
    stop_reason: StopReason | None
    unsealed: bool


@dataclass(frozen=True)
class RunFile:
    """As it was read. Nothing in it has been compared with anything else yet."""

    description: Description
    arrays: Arrays


def with_upload_ids(spec: RunSpec, ids: dict[str, str]) -> RunSpec:
    """With other ids for its uploads, by field, and without the run that lends them."""
    if not (data := uploaded_data(spec)):
        return spec
    changes = {field.removeprefix("data."): each for field, each in ids.items()}
    return spec.model_copy(update={"data": data.model_copy(update={**changes, "run": None})})


def without_ids(spec: RunSpec) -> RunSpec:
    """An id is a permission on this server, and means nothing on another."""
    return with_upload_ids(spec, {field: field for field in uploads_in(spec)})


def write(recording: Recording, row: RunRow, for_owner: bool) -> bytes:
    experiment = recording.experiment
    loan = Loan(experiment.spec, experiment.table, experiment.parts) if experiment.table else None
    if loan and uploaded_data(experiment.spec) and not for_owner:
        loan = loan.without_test_rows()
        loan = replace(loan, table=_without_unused_categories(loan.table))
    description = {
        "format": FORMAT,
        "version": VERSION,
        "engine_version": row.engine_version,
        "spec": orjson.Fragment(without_ids(experiment.spec).model_copy(update={"title": row.title}).model_dump_json()),
        "labels": loan and {name: getattr(loan.table, name) for name in Labels.model_fields},
        "stop_reason": recording.state.stop_reason,
        "unsealed": row.unsealed,
    }
    return _zipped({DESCRIPTION: to_json(description), ARRAYS: pack(_arrays(recording, loan))})


def _without_unused_categories(table: Table) -> Table:
    """A text that only test rows hold is part of those rows."""
    x, categories = table.x.copy(), table.categories and list(table.categories)
    for column, labels in enumerate(categories or ()):
        if categories and labels:
            present = ~np.isnan(x[:, column])
            used, x[present, column] = np.unique(x[present, column], return_inverse=True)
            categories[column] = [labels[int(index)] for index in used]
    return replace(table, x=x, categories=categories)


def _arrays(recording: Recording, loan: Loan | None) -> Arrays:
    log, state = recording.log, recording.state
    arrays: dict[str, Any] = {
        "start": recording.experiment.start,
        "steps": log.steps,
        **{METRIC + name: column for name, column in log.metrics.items()},
        "snapshot_steps": log.snapshot_steps,
        "snapshots": np.hstack([log.snapshots, log.memories]),
        "frame": state.frame_vector,
        "checkpoint_step": np.array([state.position.step]),
        "checkpoint": state.position.vector,
        "watch": state.position.watch,
    }
    if loan:
        arrays |= {"x": loan.table.x, "y": loan.table.y, "lines": loan.table.lines, "parts": loan.parts}
    return {name: array for name, array in arrays.items() if array is not None}


def _zipped(members: dict[str, bytes]) -> bytes:
    """What could not be imported is not exported."""
    at_most(values_in(members[DESCRIPTION]), MAX_DESCRIPTION_VALUES, "run", f"the values in its {DESCRIPTION}")
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            at_most(len(content), MOST_BYTES[name], "run", f"the bytes of its {name}")
            archive.writestr(name, content)
    at_most(file.tell(), MAX_FILE_BYTES, "run", "the file's size in bytes")
    return file.getvalue()


def read(file: BinaryIO) -> RunFile:
    require(file.read(2) == b"PK", "file", NOT_A_RUN)
    require(zipfile.is_zipfile(file), "file", "it is truncated: the end of its archive is missing. Download it again")
    check_members(file)
    try:
        with zipfile.ZipFile(file) as archive:
            require(DESCRIPTION in archive.namelist(), "file", NOT_A_RUN)
            description = _description(_member(archive, DESCRIPTION))
            return RunFile(description, _unpacked(_member(archive, ARRAYS)))
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError) as error:
        raise InputError("file", f"it is damaged ({error}). Download it again") from None


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    require(name in archive.namelist(), "file", f"it is damaged: {name} is missing from its archive")
    entry = archive.getinfo(name)
    at_most(entry.file_size, MOST_BYTES[name], "file", f"it is too large: unpacked, the bytes of {name}")
    is_plain = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    require(is_plain, "file", f"it is damaged or was packed anew: expected {name} to be stored or deflated")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)  # No more than it declares, and far enough to check the CRC.


def _description(content: bytes) -> Description:
    at_most(values_in(content), MAX_DESCRIPTION_VALUES, "file", f"it is too large: the values in {DESCRIPTION}")
    fields = orjson.loads(content)
    require(isinstance(fields, dict) and fields.get("format") == FORMAT, "file", NOT_A_RUN)
    version = fields.get("version")
    require(type(version) is int and version > 0, "file", "it is damaged: expected a format version from 1 up")
    newer = f"it is from a newer Ravine: its format is {version}, and this server reads up to {VERSION}. Upgrade it"
    require(version <= VERSION, "file", newer)
    try:
        return Description.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        cause = "it may be from a newer Ravine" if first["type"] == "extra_forbidden" else "it is inconsistent"
        raise InputError("file", f"{cause}: {field_name(first)}: {complaint(first)}") from None


def _unpacked(content: bytes) -> Arrays:
    try:
        return unpack(content)
    except (SafetensorError, KeyError, TypeError) as error:  # The last two are for types that NumPy lacks.
        raise InputError("file", f"it is damaged: its arrays cannot be read ({error})") from None
