"""Checks on every request, and security headers on every answer."""

import re
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.access.public import root_of, route_path
from app.exports.limits import MAX_FILE_BYTES
from app.routes.assets import import_map_source
from app.settings import LOOPBACK, MAX_BODY_BYTES, MAX_UPLOAD_BYTES, Settings

TAKE_FILES = ("/datasets", "/predict/file", "/preview/predict", "/animations")
FORWARDED = ("forwarded", "x-forwarded-for", "x-real-ip")
EMBED_KEY = "Ravine-Embed"  # the header by which an embed's requests are known
HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cache-Control": "no-cache"}


def content_policy(root: str) -> str:
    """Plotly sets styles from script, and pictures are exported through data: and blob: addresses."""
    return (
        f"default-src 'self'; script-src 'self' {import_map_source(root)}; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'"
    )


def body_limit(scope: Scope) -> tuple[int, str]:
    """The most bytes that this request may bring, and what to say to one that brings more."""
    if scope["path"].endswith("/runs/import"):
        return MAX_FILE_BYTES, f"A run file may be at most {MAX_FILE_BYTES // 2**20} MiB."
    if scope["path"].endswith(TAKE_FILES):
        return MAX_UPLOAD_BYTES, f"An upload may be at most {MAX_UPLOAD_BYTES // 2**20} MiB."
    return MAX_BODY_BYTES, f"The request's body may be at most {MAX_BODY_BYTES // 2**20} MiB."


def is_from_embed(scope: Scope) -> bool:
    """An event stream cannot set a header, so the page that asks counts too."""
    headers, page = Headers(scope=scope), f"https?://[^/]+{re.escape(root_of(scope))}/embed/"
    return EMBED_KEY in headers or bool(re.match(page, headers.get("referer", "")))


def _embed_may(scope: Scope) -> bool:
    """Look, preview, and train or delete a draft. It never owns a saved run, so it can delete none."""
    request = f"{scope['method']} {route_path(scope)}"
    if request == "POST /api/v1/runs":
        return QueryParams(scope["query_string"]).getlist("saved") == ["false"]
    return bool(re.fullmatch(r"(GET|HEAD) .*|POST /api/v1/preview(/\w+)?|DELETE /api/v1/runs/[^/]+", request))


class Guards:
    """A foreign Host may be a name that a stranger pointed at this machine. A foreign Origin is another site."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app, self.public, self.is_shared = app, settings.public, settings.is_shared
        self.on_network = settings.host not in LOOPBACK
        own = {settings.host, socket.gethostname()} if self.on_network else set()
        self.hosts = {name.lower() for name in (*LOOPBACK, *own, *settings.allowed_hosts)}
        self.hosts |= {self.public.name.strip("[]")} if self.public else set()
        policy = content_policy(self.public.root if self.public else "")
        self.headers = HEADERS | {"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in self.headers.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = None
        if scope["type"] == "http":
            host = Headers(scope=scope).get("host", "")
            scope = self.public.applied_to(scope) if self.public else scope
            refusal = self._refusal(scope, host)
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self.app
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope, host: str) -> tuple[int, str] | None:
        method, headers = scope["method"], Headers(scope=scope)
        origins = (None, f"http://{host}", f"https://{host}", self.public and self.public.origin)
        if not self._is_ours(host):
            return 403, "Host: this server does not answer to that name. Add it with --allowed-host."
        if not self.is_shared and any(name in headers for name in FORWARDED):
            return (
                403,
                "This request came through a proxy. Start the server with --public-url, which brings a class key.",
            )
        if method not in ("GET", "HEAD") and headers.get("origin") not in origins:
            return 403, "Origin: only this server's own pages may change things."
        if is_from_embed(scope) and not _embed_may(scope):
            return 403, "An embed cannot save or change anything. Open it in the playground for that."
        limit, too_large = body_limit(scope)
        return (413, too_large) if int(headers.get("content-length", 0)) > limit else None

    def _is_ours(self, host: str) -> bool:
        try:
            address = urlsplit(f"//{host}")
            if address.netloc != host or "@" in host or address.port == 0:
                return False
            # A bare address cannot be re-pointed as a name can, so on a network any will do.
            return address.hostname in self.hosts or (self.on_network and bool(ip_address(address.hostname or "")))
        except ValueError:
            return False
