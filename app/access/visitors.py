"""Who is asking. There are no accounts: an owner is whoever holds a token. Addresses play no part."""

import re
import secrets
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass

from fastapi import Request

from app.access import class_key, cookies
from app.access.guards import EMBED_KEY, is_from_embed
from app.store.owners import owner_of

TOKEN = re.compile(r"[0-9a-f]{64}")


@dataclass(frozen=True)
class Visitor:
    token: str
    owner: str
    is_new: bool  # It came without a token, and has been given this one.
    is_guest: bool  # It lacks the class key that this server asks for.

    def require_key(self) -> None:
        if self.is_guest:
            raise class_key.KeyNeededError


visitor: ContextVar[Visitor] = ContextVar("visitor")  # of the request in hand


def identify(request: Request, key: str | None, joined: Mapping[str, str]) -> Visitor:
    """`joined` leads from an owner to the one that took over its runs."""
    offered = [request.headers.get(class_key.HEADER, "")]
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    if is_from_embed(request.scope):
        # Any site can frame an embed, so it acts for nobody. Its own random key tells its drafts from other embeds'.
        # No cookie or header can hold a line break, so this token is never an owner's.
        token = f"embed\n{request.headers.get(EMBED_KEY) or secrets.token_hex(32)}"
    else:
        offered.append(cookies.read(request, cookies.CLASS))
        token = bearer.strip() if scheme.lower() == "bearer" else cookie_token(request)
    is_guest = key is not None and not any(class_key.matches(each, key) for each in offered)
    owner = owner_of(held := token or secrets.token_hex(32))
    return Visitor(held, joined.get(owner, owner), not token, is_guest)


def cookie_token(request: Request) -> str:
    """Any well-formed token is kept. Cookies ignore ports, so it may be another local Ravine's, and must survive."""
    token = cookies.read(request, cookies.OWNER)
    return token if TOKEN.fullmatch(token) else ""
