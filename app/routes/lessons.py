"""The course, as data and as pages."""

from dataclasses import asdict
from itertools import groupby
from typing import Any

from fastapi import APIRouter, Request, Response

from app.lessons.course import Entry, course, entry_of, numbers_of
from app.lessons.lesson import Setup
from app.lessons.prose import prose
from app.routes.answers import json_answer
from app.routes.pages import page
from app.services import ServicesDep

router = APIRouter(prefix="/lessons", tags=["Lessons"])
pages = APIRouter(prefix="/lessons", include_in_schema=False)


def _summary(request: Request, entry: Entry) -> dict[str, Any]:
    about = {"title": entry.lesson.title, "question": entry.lesson.question, "chapter": entry.chapter}
    return {"slug": entry.slug, "url": f"{request.base_url}lessons/{entry.slug}", **about}


def _shown(setup: Setup) -> dict[str, Any]:
    controls = [asdict(control) for control in setup.controls]
    return {"title": setup.title, "runs": setup.runs, "panels": setup.panels, "controls": controls, "view": setup.view}


@router.get("")
def list_lessons(request: Request) -> Response:
    """In the order of reading."""
    return json_answer({"items": [_summary(request, entry) for entry in course().values()]})


@router.get("/{slug}")
async def read_lesson(slug: str, request: Request, services: ServicesDep) -> Response:
    """Its `setups` with their runs' specs, its `claims`, and the `numbers` of its prose, which come from those runs."""
    numbers, entry = await services.compute(lambda: numbers_of(slug)), entry_of(slug)
    setups, claims = entry.lesson.setups, [claim.text for setup in entry.lesson.setups for claim in setup.claims]
    return json_answer(
        _summary(request, entry) | {"setups": list(map(_shown, setups)), "claims": claims, "numbers": numbers}
    )


@pages.get("")
def contents(request: Request) -> Response:
    chapters = {title: list(entries) for title, entries in groupby(course().values(), lambda entry: entry.chapter)}
    return page(request, "lessons.html", chapters=chapters)


@pages.get("/{slug}")
def lesson(slug: str, request: Request) -> Response:
    entry, entries = entry_of(slug), [None, *course().values(), None]
    before, after = (entries[entries.index(entry) + step] for step in (-1, 1))
    setups = list(map(_shown, entry.lesson.setups))
    return page(request, "lesson.html", entry=entry, before=before, after=after, setups=setups, prose=prose)
