"""Pages for other sites to frame."""

from fastapi import APIRouter, Request, Response

from app.access.guards import content_policy
from app.access.public import root_of
from app.routes.pages import templates
from app.services import ServicesDep
from app.store import runs, shares

router = APIRouter(include_in_schema=False)


@router.get("/embed/{run_id}")
async def embed(run_id: str, request: Request, services: ServicesDep, view: str | None = None) -> Response:
    """If the runs are gone, it is still this page that says so: no other would show in a frame."""
    try:
        run_ids = (await services.database.read(shares.read, view))["runs"] if view else []
        title, status = (await services.database.read(runs.get, run_ids[0] if run_ids else run_id)).title, 200
    except runs.NotFoundError:
        title, status = "", 404
    headers = {"Content-Security-Policy": content_policy(root_of(request.scope))}
    return templates.TemplateResponse(request, "embed.html", {"title": title}, status, headers)
