"""A shared server's limit on what a body holds, beside the one on its bytes.

JSON is parsed and validated in two calls that nothing can interrupt. Their time and memory follow the number of values,
and two bytes can spell one.
"""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_JSON_VALUES = 5_000_000


class TooManyValuesError(HTTPException):
    def __init__(self) -> None:
        limit = f"The request's body may hold at most {MAX_JSON_VALUES:,} values and names."
        super().__init__(413, f"{limit} Send a large table as a file.")


def values_in(json: bytes) -> int:
    """Without parsing it: one of these marks comes before each value or name. Those within texts count too."""
    return len(json) - len(json.translate(None, b"[{,:"))


class ValueLimit:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        values = 0

        async def counted() -> Message:
            nonlocal values
            message = await receive()
            values += values_in(message.get("body", b""))
            if values > MAX_JSON_VALUES:
                raise TooManyValuesError
            return message

        media_type = Headers(scope=scope).get("content-type", "") if scope["type"] == "http" else ""
        await self.app(scope, counted if "json" in media_type.partition(";")[0].lower() else receive, send)
