"""Lists that come a page at a time, newest first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query, Request, Response
from sqlalchemy import Row

from app.routes.answers import json_answer
from app.store.runs import Place


@dataclass(frozen=True)
class Paging:
    request: Request
    limit: Annotated[int, Query(ge=1, le=200)] = 50
    before: Annotated[
        str | None, Query(pattern=r"^[0-9]{1,12}\.[0-9]{1,20}-[0-9a-f]+$", description="From `next`.")
    ] = None

    @property
    def place(self) -> Place | None:
        time, _, last_id = (self.before or "").partition("-")
        return (float(time), last_id) if self.before else None

    def answer(self, rows: Sequence[Row[Any]], describe: Callable[[Row[Any]], Any]) -> Response:
        """`rows` holds one more than the limit if there is another page."""
        cursor = f"{rows[-2].created_at}-{rows[-2].id}" if len(rows) > self.limit else None
        following = cursor and str(self.request.url.include_query_params(before=cursor))
        return json_answer({"items": [describe(row) for row in rows[: self.limit]], "next": following})
