"""Lets a request in, before its body is read: by the class key, and by the quotas."""

import re
from math import ceil

from fastapi import HTTPException, Request
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.access.guards import body_limit
from app.access.public import route_path
from app.access.quotas import MIB, BusyError, Rates, Tally
from app.access.visitors import Visitor, identify, visitor
from app.services import Services

UNCOUNTED = re.compile(r"/(static|vendor)/.*|/api/v1/health")
# Anything else needs the key, also an endpoint that is added later. A preview of a spec asks for it by itself.
OPEN_TO_GUESTS = re.compile(
    r"(GET|HEAD|OPTIONS|DELETE|PATCH) .*"
    r"|POST /api/v1/(preview(/\w+)?|exports/page|(runs|sweeps)/[^/]+/(pause|cancel|unseal|predict|predict/file))"
)
NEEDS_NO_ROOM = re.compile(r"POST /api/v1/(animations|sweeps/presets|owner/\w+)")


class Admission:
    def __init__(self, app: ASGIApp, services: Services) -> None:
        self.app, self.services, quotas = app, services, services.settings.quotas
        self.rates = Rates(quotas.rate)
        self.requests = Tally(quotas.requests, "open requests and streams", "Close some of them.", 1)
        self.transit = Tally(quotas.transit, "MiB on their way", "Let your other transfers end.", 2)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or UNCOUNTED.fullmatch(route_path(scope)):
            return await self.app(scope, receive, send)
        request = Request(scope)
        visitor.set(who := identify(request, self.services.settings.class_key, self.services.joined))
        try:
            incoming = await self._admit(request, who)
        except HTTPException as error:
            return await _refusal(error)(scope, receive, send)
        with self.requests.holding(who.owner, who.is_guest), self.transit.holding(who.owner, who.is_guest, incoming):
            return await self.app(scope, receive, self._counting(who, scope, receive, send))

    async def _admit(self, request: Request, who: Visitor) -> int:
        """Returns the whole MiB that its body brings."""
        self.rates.count(who.owner, who.is_guest)
        asked = f"{request.method} {route_path(request.scope)}"
        if not OPEN_TO_GUESTS.fullmatch(asked):
            who.require_key()
            if not NEEDS_NO_ROOM.fullmatch(asked):
                await self.services.supervisor.storage.check(who.owner)
        of_unknown_length = body_limit(request.scope)[0] if "transfer-encoding" in request.headers else 0
        if incoming := int(request.headers.get("content-length", of_unknown_length)) // MIB:
            who.require_key()
            self.transit.check(who.owner)
        self.requests.check(who.owner, who.is_guest)
        return incoming

    def _counting(self, who: Visitor, scope: Scope, receive: Receive, send: Send) -> Send:
        """A large answer goes out in pieces, so that it counts for as long as a stalled reader keeps it in memory."""
        refused = False

        async def counting(message: Message) -> None:
            nonlocal refused
            if message.get("status") == 200 and int(Headers(raw=message["headers"]).get("content-length", MIB)) >= MIB:
                try:
                    self.transit.check(who.owner, who.is_guest)
                except BusyError as error:
                    refused = True
                    await _refusal(error)(scope, receive, send)
            if refused:
                return
            if len(body := message.get("body", b"")) >= MIB:
                with self.transit.holding(who.owner, who.is_guest, pieces := ceil(len(body) / MIB)):
                    for k in range(pieces):
                        await send({**message, "body": body[k * MIB : (k + 1) * MIB], "more_body": True})
                message = {**message, "body": b""}
            await send(message)

        return counting


def _refusal(error: HTTPException) -> JSONResponse:
    return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
