"""A browser's two secrets: its owner's token, and the class key. Scripts cannot read them."""

from urllib.parse import quote

from fastapi import Request, Response

from app.access.public import root_of

OWNER, CLASS = "ravine_owner", "ravine_class"
LIFETIME = 400 * 24 * 3600  # the longest that browsers allow; every visit renews it


def _full_name(request: Request, name: str) -> str:
    """Servers under different paths of one site must not take each other's."""
    return name + quote(root_of(request.scope), safe="")


def read(request: Request, name: str) -> str:
    return request.cookies.get(_full_name(request, name), "")


def write(request: Request, response: Response, name: str, value: str) -> None:
    path, secure = root_of(request.scope) or "/", request.url.is_secure
    response.set_cookie(_full_name(request, name), value, LIFETIME, path=path, httponly=True, secure=secure)
