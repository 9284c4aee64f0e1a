"""The OpenAPI document: what FastAPI derives from the routes, and what it cannot know."""

from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel, Field

SCHEMAS = "#/components/schemas/"


class Refusal(BaseModel):
    detail: str = Field(description="The cause, in a sentence.")


class Fault(BaseModel):
    loc: list[str | int] = Field(description="The path to the field.")
    msg: str = Field(description="What is wrong with it, or what would be accepted.")
    type: str


class Faults(BaseModel):
    detail: list[Fault] = Field(min_length=1, max_length=10)


def _refusal(description: str, shape: type[BaseModel] = Refusal) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": {"$ref": SCHEMAS + shape.__name__}}}}


def _refusals(path: str, operation: dict[str, Any]) -> dict[str, Any]:
    has_body, has_caller = "requestBody" in operation, "security" in operation
    retry = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
    possible = {
        "401": has_caller and _refusal("A credential or the class key is needed, or the token is unknown"),
        "403": _refusal("Another owner's, or a foreign `Host` or `Origin`"),
        "404": ("{" in path or has_body) and _refusal("What it names is not there, or is someone else's upload"),
        "413": has_body and _refusal("The body is past its limit"),
        "422": "422" in operation["responses"] and _refusal("A field or parameter is wrong, or past its limit", Faults),
        "429": _refusal("A quota is used up for now, or a far step is still being recomputed") | {"headers": retry},
        "503": _refusal("The store cannot be used, or the server is stopping"),
    }
    return {status: answer for status, answer in possible.items() if answer}


def _loosen_unions(part: Any) -> None:
    """`oneOf` would forbid what fits several alternatives, as `{}` does. The server takes the default one."""
    if isinstance(part, dict) and "oneOf" in part:
        part["anyOf"] = part.pop("oneOf")
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        _loosen_unions(inner)


def _complete(document: dict[str, Any]) -> None:
    schemas = document["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    for shape in (Refusal, Faults):
        schema = shape.model_json_schema(ref_template=SCHEMAS + "{model}")
        schemas |= schema.pop("$defs", {}) | {shape.__name__: schema}
    for schema in schemas.values():
        if schema.get("properties", {}).get("kind", {}).get("const") not in (None, "network"):
            schema["required"] = ["kind"]
    _loosen_unions(document)
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["responses"] |= _refusals(path, operation)
            operation.get("security", []).append({})  # The token may be left out, or come as a cookie.


def install(app: FastAPI) -> None:
    derive = app.openapi

    def document() -> dict[str, Any]:
        if "Refusal" not in (derived := derive())["components"]["schemas"]:  # FastAPI keeps it from call to call.
            _complete(derived)
        return derived

    app.openapi = document  # type: ignore[method-assign]


def media(*types: str) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`: the types of an answer that is not JSON."""
    return {200: {"content": {each: {} for each in types}}}
