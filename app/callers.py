"""Who is asking. There are no accounts: whoever first creates something is given a token."""

import re
import secrets
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.guards import EMBED_KEY, is_from_embed
from app.routes.answers import json_answer
from app.services import ServicesDep
from app.store import owners, runs

COOKIE = "ravine_owner"
COOKIE_LIFETIME = 400 * 24 * 3600  # the longest that browsers allow; every visit renews it
TOKEN = re.compile(r"[0-9a-f]{64}")


def cookie_token(request: Request) -> str | None:
    """Any well-formed token is kept. Cookies ignore ports, so it may be another local Ravine's, and must survive."""
    token = "" if is_from_embed(request.scope) else request.cookies.get(COOKIE, "")
    return token if TOKEN.fullmatch(token) else None


def set_cookie(request: Request, response: Response, token: str) -> None:
    response.set_cookie(COOKIE, token, COOKIE_LIFETIME, httponly=True, samesite="lax", secure=request.url.is_secure)


@dataclass(frozen=True)
class Caller:
    request: Request
    token: str
    is_new: bool

    @property
    def owner(self) -> str:
        return owners.owner_of(self.token)

    def require_owner(self, row: runs.RunRow, what: str = "run") -> None:
        if self.is_new:
            detail = f"Only the {what}'s owner may do this. Send the header 'Authorization: Bearer OWNER_TOKEN'."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        if row.owner != self.owner:
            advice = " You can fork the run instead." if what == "run" else ""
            raise HTTPException(403, f"Only the {what}'s owner may do this.{advice}")

    def created(self, body: dict[str, Any]) -> Response:
        """A 201 that hands a new owner their token: to a browser, known by its Origin, where scripts cannot read it."""
        browser = "origin" in self.request.headers
        response = json_answer({**body, "owner_token": self.token} if self.is_new and not browser else body, 201)
        if self.is_new and browser:
            set_cookie(self.request, response, self.token)
        return response


def _embed(request: Request) -> Caller:
    """Any site can frame an embed, so it acts for nobody. Its own random key tells its drafts from other embeds'."""
    # No cookie or header can hold a line break, so this token is never an owner's.
    return Caller(request, f"embed\n{request.headers.get(EMBED_KEY) or secrets.token_hex(32)}", is_new=False)


async def _caller(
    request: Request,
    services: ServicesDep,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> Caller:
    if is_from_embed(request.scope):
        return _embed(request)
    # A password (Basic) is meant for a proxy in front. Any other credential is a token, perhaps mistyped.
    offered = not request.headers.get("authorization", "basic").lower().startswith("basic")
    claimed = owners.owner_of(bearer.credentials if bearer else "")
    if offered and not await services.database.read(owners.is_known, claimed):
        detail = "Authorization: expected 'Bearer' and an owner_token that this server gave out."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    token = bearer.credentials if bearer else cookie_token(request)
    return Caller(request, token or secrets.token_hex(32), is_new=token is None)


CallerDep = Annotated[Caller, Depends(_caller)]
