"""The visitor as routes get it. Whoever first creates something is given a token."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Response
from fastapi.security import APIKeyHeader, HTTPBearer

from app.access import class_key, cookies
from app.access.guards import is_from_embed
from app.access.visitors import Visitor, visitor
from app.routes.answers import json_answer
from app.services import ServicesDep
from app.store import owners, runs

# For the OpenAPI document. The headers themselves have been read by the time that a route is called.
_SCHEMES = HTTPBearer(auto_error=False), APIKeyHeader(name=class_key.HEADER, scheme_name="ClassKey", auto_error=False)


@dataclass(frozen=True)
class Caller:
    request: Request
    who: Visitor

    @property
    def owner(self) -> str:
        return self.who.owner

    def require_owner(self, row: runs.RunRow, what: str = "run") -> None:
        if self.who.is_new:
            detail = f"Only the {what}'s owner may do this. Send the header 'Authorization: Bearer OWNER_TOKEN'."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        if row.owner != self.owner:
            advice = " You can fork the run instead." if what == "run" else ""
            raise HTTPException(403, f"Only the {what}'s owner may do this.{advice}")

    def created(self, body: dict[str, Any]) -> Response:
        """A 201 that hands a new owner their token: to a browser, known by its Origin, where scripts cannot read it."""
        is_new, token, browser = self.who.is_new, self.who.token, "origin" in self.request.headers
        response = json_answer({**body, "owner_token": token} if is_new and not browser else body, 201)
        if is_new and browser:
            cookies.write(self.request, response, cookies.OWNER, token)
        return response


async def _caller(
    request: Request,
    services: ServicesDep,
    bearer: Annotated[object, Depends(_SCHEMES[0])],
    _: Annotated[object, Depends(_SCHEMES[1])],
) -> Caller:
    who = visitor.get()
    # A password (Basic) is meant for a proxy in front. Any other credential is a token, perhaps mistyped.
    offered = not request.headers.get("authorization", "basic").lower().startswith("basic")
    if (
        offered
        and not is_from_embed(request.scope)
        and not (bearer and await services.database.read(owners.is_known, who.owner))
    ):
        detail = "Authorization: expected 'Bearer' and an owner_token that this server gave out."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    return Caller(request, who)


CallerDep = Annotated[Caller, Depends(_caller)]
