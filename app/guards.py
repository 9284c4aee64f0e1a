"""Checks on every request, and security headers on every answer."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.settings import MAX_BODY_BYTES, MAX_UPLOAD_BYTES, Settings

LOOPBACK = {"localhost", "127.0.0.1", "::1"}
TAKE_FILES = ("/datasets", "/predict/file", "/preview/predict")
HEADERS = {
    # Plotly sets styles from script, and exports images through data: and blob: addresses.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def body_limit(scope: Scope) -> tuple[int, str]:
    """The most bytes that this request may bring, and what to say to one that brings more."""
    if scope["path"].endswith(TAKE_FILES):
        return MAX_UPLOAD_BYTES, f"An upload may be at most {MAX_UPLOAD_BYTES // 2**20} MiB."
    return MAX_BODY_BYTES, f"The request's body may be at most {MAX_BODY_BYTES // 2**20} MiB."


class Guards:
    """A foreign Host may be a name that a stranger pointed at this machine. A foreign Origin is another site."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app = app
        self.on_network = settings.host not in LOOPBACK
        own = {settings.host, socket.gethostname()} if self.on_network else set()
        self.hosts = {name.lower() for name in (*LOOPBACK, *own, *settings.allowed_hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self.app
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        method, headers = scope["method"], Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_ours(host):
            return 403, "Host: this server does not answer to that name. Add it with --allowed-host."
        if method not in ("GET", "HEAD") and origin not in (None, f"http://{host}", f"https://{host}"):
            return 403, "Origin: only this server's own pages may change things."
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
