"""Every refusal is {"detail": …}. A 422's detail lists the fields at fault, each with what would be accepted."""

import json
from collections.abc import Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from app.access.guards import body_limit
from app.access.public import route_path
from app.bodies import TooManyValuesError
from app.routes.pages import missing_page
from app.store.database import cause_of
from app.store.runs import NotFoundError
from engine.allowance import NotYetError
from engine.errors import InputError
from engine.spec.run import complaint, field_name

MOST_ERRORS = 10


def _refuse(request: Request, status: int, detail: Any, headers: Any = None) -> Response:
    if status == 404 and not route_path(request.scope).startswith(("/api/", "/static/")):
        return missing_page(request, detail)
    # The standard encoder escapes lone surrogates, which a field's name may hold.
    return Response(json.dumps({"detail": detail}), status, headers, "application/json")


def _describe(error: Any) -> dict[str, Any]:
    if isinstance(error.get("input"), bytes):
        return {
            "loc": ["body"],
            "msg": "Expected JSON, sent as 'Content-Type: application/json'",
            "type": "content_type",
        }
    location = [
        int(part) if part.isascii() and part.isdigit() and len(part) < 12 else part
        for part in field_name(error).split(".")
    ]
    cause = f": {error['ctx']['error']}" if error["type"] == "json_invalid" else ""
    return {"loc": location, "msg": complaint(error) + cause, "type": error["type"]}


def _invalid(request: Request, errors: Sequence[Any]) -> Response:
    return _refuse(request, 422, [_describe(error) for error in errors[:MOST_ERRORS]])


def _unreadable(request: Request, cause: str) -> dict[str, str]:
    if request.headers.get("content-type", "").startswith("multipart/"):
        return {"msg": f"Expected a multipart form: {cause}", "type": "form"}
    return {"msg": "Expected JSON in UTF-8, not nested without end", "type": "json"}


def install(app: FastAPI) -> None:
    @app.exception_handler(RequestValidationError)
    @app.exception_handler(ValidationError)
    async def _(request: Request, error: RequestValidationError | ValidationError) -> Response:
        return _invalid(request, error.errors())

    @app.exception_handler(InputError)
    async def _(request: Request, error: InputError) -> Response:
        place = "query" if request.method == "GET" else "body"
        return _invalid(request, [{"loc": (place, error.field), "msg": str(error), "type": "value_error"}])

    @app.exception_handler(NotYetError)
    async def _(request: Request, error: NotYetError) -> Response:
        return _refuse(request, 429, f"{error}.", {"Retry-After": "1"})

    @app.exception_handler(NotFoundError)
    async def _(request: Request, error: NotFoundError) -> Response:
        return _refuse(request, 404, str(error))

    @app.exception_handler(OperationalError)
    async def _(request: Request, error: OperationalError) -> Response:
        return _refuse(request, 503, f"The server's store cannot be used at the moment: {cause_of(error)}.")

    @app.exception_handler(HTTPException)
    async def _(request: Request, error: HTTPException) -> Response:
        if isinstance(cause := error.__cause__, OSError):  # A large file waits on the disk while it arrives.
            return _refuse(request, 503, f"The server cannot take the file, perhaps because its disk is full: {cause}.")
        if error.status_code == 400:
            return _invalid(request, [{"loc": ["body"], **_unreadable(request, error.detail)}])
        too_long = error.status_code == 413 and not isinstance(error, TooManyValuesError)
        detail = body_limit(request.scope)[1] if too_long else error.detail
        return _refuse(request, error.status_code, detail, error.headers)
