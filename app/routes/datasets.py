"""Uploads: sending, listing and deleting one's own files."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Response
from pydantic import Field

from app.callers import CallerDep
from app.routes.answers import json_answer
from app.routes.document import media
from app.services import ServicesDep
from app.settings import MAX_UPLOAD_BYTES
from app.store import uploads
from app.uploads import FileForm, Format, read_file
from engine.tables.limits import MAX_COLUMNS

router = APIRouter(prefix="/datasets", tags=["Uploads"])

LONGEST_NAME = 200
MOST_OVERRIDES = MAX_COLUMNS + 1000  # Each column may be named in one.


class NewUpload(FileForm):
    format: Format = Field("table", description="A table, tagged words in CoNLL's format, or word vectors in GloVe's.")


@router.post("", status_code=201, max_body_size=MAX_UPLOAD_BYTES, form_limits={"max_fields": MOST_OVERRIDES})
async def upload(
    form: Annotated[NewUpload, Form(media_type="multipart/form-data")], services: ServicesDep, caller: CallerDep
) -> Response:
    """Keep a file, and say what it holds and how it was read. The other fields overrule what the reader finds."""
    content, read = await form.read(lambda content, reading: (content, read_file(content, form.format, reading)))
    file = {"name": (form.file.filename or "table")[:LONGEST_NAME], "format": form.format, "content": content}
    found = {"reading": read.reading.model_dump(), "summary": read.summary}
    upload_id = await services.database.write(uploads.add, caller.owner, file | found)
    services.uploads.remember(upload_id, read.contents)
    return caller.created(await services.database.read(uploads.describe, caller.owner, upload_id))


@router.get("")
async def list_uploads(services: ServicesDep, caller: CallerDep) -> Response:
    """The caller's uploads, newest first, each with the number of `saved_runs` that were made from it."""
    return json_answer({"items": await services.database.read(uploads.of_owner, caller.owner)})


@router.get("/{upload_id}")
async def read_upload(upload_id: str, services: ServicesDep, caller: CallerDep) -> Response:
    return json_answer(await services.database.read(uploads.describe, caller.owner, upload_id))


@router.get("/{upload_id}/file", response_class=Response, responses=media("application/octet-stream"))
async def download(upload_id: str, services: ServicesDep, caller: CallerDep) -> Response:
    """The file as it was sent."""
    await services.database.read(uploads.describe, caller.owner, upload_id)
    stored = await services.database.read(uploads.get_file, upload_id)
    disposition = f"attachment; filename*=UTF-8''{quote(stored.name, safe='')}"
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return Response(stored.content, headers=headers, media_type="application/octet-stream")


@router.delete("/{upload_id}")
async def delete_upload(upload_id: str, services: ServicesDep, caller: CallerDep) -> Response:
    """Delete the file. Runs that were made from it keep their own copy of the chosen columns."""
    saved_runs = await services.database.write(uploads.remove, caller.owner, upload_id)
    services.uploads.forget(upload_id)
    kept = " Saved runs keep their own copy of the chosen columns, until they are deleted too." if saved_runs else ""
    return json_answer({"saved_runs": saved_runs, "message": f"The file is deleted.{kept}"})
