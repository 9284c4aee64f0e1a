"""The HTML pages. Their scripts fetch everything else from the API."""

import secrets
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.templating import Jinja2Templates

from app.access import class_key, cookies
from app.access.public import root_of
from app.access.visitors import cookie_token
from app.routes.assets import import_map, lasting, module_urls, playground_sheets, vendor_url
from app.services import ServicesDep
from app.settings import ASSETS
from app.store import runs, shares, sweeps

router = APIRouter(include_in_schema=False)
templates = Jinja2Templates(ASSETS / "templates", context_processors=[lambda request: {"root": root_of(request.scope)}])
templates.env.policies["json.dumps_kwargs"] = {}  # A lesson's choices keep their order.
templates.env.globals.update(
    vendor_url=vendor_url,
    import_map=import_map,
    lasting=lasting,
    module_urls=module_urls,
    playground_sheets=playground_sheets,
)


def page(request: Request, name: str, status: int = 200, **context: Any) -> Response:
    response = templates.TemplateResponse(request, name, context, status)
    # A browser is an owner from its first page on, so that its previews take their turns as one person's.
    if "text/html" in request.headers.get("accept", ""):
        cookies.write(request, response, cookies.OWNER, cookie_token(request) or secrets.token_hex(32))
    return response


def missing_page(request: Request, message: str) -> Response:
    return page(request, "missing.html", 404, heading="Nothing here", message=message)


@router.get("/")
async def playground(request: Request) -> Response:
    return page(request, "playground.html")


@router.get("/join")
async def join_class(request: Request, services: ServicesDep, key: str = "") -> Response:
    """The browser keeps the key, and it leaves the address bar."""
    response = RedirectResponse(f"{root_of(request.scope)}/", 303)
    if wanted := services.settings.class_key:
        if not class_key.matches(key, wanted):
            message = "This is not the class key, or no longer is. Ask your lecturer for the join link."
            return page(request, "missing.html", 403, heading="Wrong key", message=message)
        cookies.write(request, response, cookies.CLASS, wanted)
    return response


@router.get("/r/{run_id}")
async def saved_run(run_id: str, request: Request, services: ServicesDep, view: str | None = None) -> Response:
    """A share outlives any one of its runs, so it is the first run left that must exist."""
    run_ids = (await services.database.read(shares.read, view))["runs"] if view else []
    row = await services.database.read(runs.get, run_ids[0] if run_ids else run_id)
    return page(request, "playground.html", title=row.title)


@router.get("/s/{sweep_id}")
async def saved_sweep(sweep_id: str, request: Request, services: ServicesDep) -> Response:
    return page(request, "sweep.html", title=(await services.database.read(sweeps.get, sweep_id)).title)


@router.get("/runs")
async def my_runs(request: Request) -> Response:
    return page(request, "runs.html")


@router.get("/docs")
async def api_reference(request: Request) -> Response:
    return page(request, "docs.html")
