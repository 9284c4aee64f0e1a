"""How routes get at a run's numbers."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, Any

from fastapi import Depends, Response

from app.callers import CallerDep
from app.routes.answers import json_answer
from app.services import Services, ServicesDep
from engine.spec.run import RunSpec

Runs = Sequence[str | RunSpec]


async def look(services: Services, runs: Runs, view: Callable[..., Any], owner: str = "") -> Response:
    """A view of these runs' recordings, as JSON. Each is a stored run's id, or a spec to preview."""
    return await services.compute(lambda: json_answer(view(*(services.recordings.of(run, owner) for run in runs))))


async def _look_as_caller(services: ServicesDep, caller: CallerDep) -> Any:
    return lambda runs, view: look(services, runs, view, caller.owner)


Look = Annotated[Callable[[Runs, Callable[..., Any]], Awaitable[Response]], Depends(_look_as_caller)]
