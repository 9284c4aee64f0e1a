"""Carrying one's runs to another browser."""

import re
import time
from datetime import UTC, datetime

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from app.access.class_key import typable_secret
from app.callers import CallerDep
from app.services import ServicesDep
from app.store import owners
from engine.errors import InputError, require
from engine.spec.fields import Part

router = APIRouter(prefix="/owner", tags=["Owners"])

CODE_LIFETIME = 7 * 24 * 3600  # seconds


class NewCode(BaseModel):
    code: str
    expires_at: datetime


class Code(Part):
    code: str = Field(max_length=64, description="From `POST /owner/code`. Case, spaces and hyphens do not matter.")


def _bare(code: str) -> str:
    return re.sub(r"[\s-]", "", code).lower()


@router.post("/code", status_code=201, response_model=NewCode)
async def make_code(services: ServicesDep, caller: CallerDep) -> Response:
    """A secret with which one other browser or script can become this owner. It replaces any earlier code."""
    code, expires_at = typable_secret(), time.time() + CODE_LIFETIME
    await services.database.write(owners.offer_code, caller.owner, _bare(code), expires_at)
    return caller.created({"code": code, "expires_at": datetime.fromtimestamp(expires_at, UTC)})


@router.post("/join", status_code=201)
async def use_code(body: Code, services: ServicesDep, caller: CallerDep) -> Response:
    """Become the owner who made this code. What the caller has goes to that owner too, and both tokens stay valid."""

    def join(connection: Connection) -> dict[str, str]:
        if not (other := owners.owner_with_code(connection, _bare(body.code))):
            raise InputError("code", "it is mistyped, used up or over a week old. Get a new one where the runs are")
        owner = owners.register(connection, caller.owner)
        require(owner != other, "code", "it is your own. Enter it in the other browser")
        owners.join(connection, owner, other)
        return owners.joined(connection)

    services.joined.update(await services.database.write(join))
    return caller.created({})
