"""Scripts and styles. Plotly and Swagger UI come out of their Python packages, so no other origin is ever asked."""

import gzip
import json
import mimetypes
import posixpath
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.metadata import distribution
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.staticfiles import StaticFiles
from markupsafe import Markup
from starlette.datastructures import Headers
from starlette.types import Scope

from app.access.public import route_path
from app.settings import ASSETS

VENDORED = {
    "plotly.js": ("plotly", "plotly/package_data/plotly.min.js"),
    "swagger.js": ("fastapi-swagger", "fastapi_swagger/resources/swagger-ui-bundle.js"),
    "swagger.css": ("fastapi-swagger", "fastapi_swagger/resources/swagger-ui.css"),
}

IMPORT = re.compile(r'^((?:import|export|\}) (?:[^"\n]*from )?")(\.[^"]+)(";)', re.MULTILINE)
FOR_GOOD = "public, max-age=31536000, immutable"

mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, and browsers then refuse modules.


@cache
def vendor_url(name: str) -> str:
    """It holds the version, so it can be cached for good."""
    return f"/vendor/{distribution(VENDORED[name][0]).version}/{name}"


def modules_of(entry: str) -> dict[str, str]:
    """The sources of this module and of all that it imports, by their paths in static/, and importing by those."""
    found: dict[str, str] = {}
    waiting = [entry]
    while waiting:
        if (name := waiting.pop()) in found:
            continue

        def whole_name(match: re.Match[str], folder: str = posixpath.dirname(name)) -> str:
            waiting.append(posixpath.normpath(posixpath.join(folder, match[2])))
            return match[1] + waiting[-1] + match[3]

        found[name] = IMPORT.sub(whole_name, (ASSETS / "static" / name).read_text("utf-8"))
    return found


@cache
def module_urls(entry: str) -> list[str]:
    """Named in the page's head, so that the browser fetches them together instead of import by import."""
    return [f"/static/{name}" for name in modules_of(entry) if name != entry]


@cache
def _edition() -> str:
    return sha256(b"".join(_lasting_files().values())).hexdigest()[:12]


def lasting(url: str) -> str:
    """An address that changes with the scripts and styles, so that a browser need not ask for each of them again."""
    return f"{url}?v={_edition()}"


@cache
def import_map(root: str) -> Markup:
    """Sends the modules' imports of each other to their lasting addresses."""
    urls = [url for url in _lasting_files() if url.endswith(".js")]
    return Markup(json.dumps({"imports": {root + url: root + lasting(url) for url in urls}}))


def import_map_source(root: str) -> str:
    """Allows it in the content security policy."""
    return f"'sha256-{b64encode(sha256(import_map(root).encode()).digest()).decode()}'"


@cache
def _lasting_files() -> dict[str, bytes]:
    """As they were at the start, and compressed. A class that arrives at once asks for tens of thousands of them."""
    paths = sorted(path for path in (ASSETS / "static").rglob("*") if path.suffix in (".js", ".css"))
    return {f"/{path.relative_to(ASSETS).as_posix()}": gzip.compress(path.read_bytes(), 6, mtime=0) for path in paths}


class _Static(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        content = scope["query_string"] == f"v={_edition()}".encode() and _lasting_files().get(route_path(scope))
        return _for_good(content, path, scope) if content else await super().get_response(path, scope)


def _for_good(compressed: bytes, name: str, scope: Scope) -> Response:
    headers, media_type = {"Cache-Control": FOR_GOOD, "Vary": "Accept-Encoding"}, mimetypes.guess_type(name)[0]
    if "gzip" in Headers(scope=scope).get("accept-encoding", ""):
        return Response(compressed, 200, {**headers, "Content-Encoding": "gzip"}, media_type)
    return Response(gzip.decompress(compressed), 200, headers, media_type)


@cache
def playground_sheets() -> list[str]:
    """The general ones in their order, then those of single features."""
    general = ["playground", "controls", "lists", "sheets", "diagram", "panels"]
    elsewhere = ["base", "pages", "sweep", "course", "reference"]
    names = sorted(path.stem for path in (ASSETS / "static" / "css").glob("*.css"))
    return general + [name for name in names if name not in general + elsewhere]


@cache
def compressed(name: str) -> bytes:
    package, path = VENDORED[name]
    return gzip.compress(Path(str(distribution(package).locate_file(path))).read_bytes(), 6)


def install(app: FastAPI) -> None:
    app.mount("/static", _Static(directory=ASSETS / "static"))

    @app.get("/vendor/{version}/{name}", include_in_schema=False)
    def _(version: str, name: str, request: Request) -> Response:
        if name not in VENDORED:
            raise HTTPException(404)
        return _for_good(compressed(name), name, request.scope)
