"""The address at which visitors reach the server, if a proxy stands in front of it."""

import re
from dataclasses import dataclass
from typing import Self

from starlette.types import Scope

_ADDRESS = re.compile(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?((?:/[\w~-][\w.~-]*)*)/?", re.ASCII | re.I)


@dataclass(frozen=True)
class PublicAddress:
    scheme: str
    name: str
    port: str  # with its colon, or empty
    root: str  # such as /ravine, or empty

    @classmethod
    def parse(cls, url: str) -> Self:
        if not (match := _ADDRESS.fullmatch(url)):
            raise ValueError("a public address looks like https://example.edu/ravine, with plain letters in its path")
        scheme, name, port = (part.lower() for part in match.groups("")[:3])
        return cls(scheme, name, "" if (scheme, port) in (("http", ":80"), ("https", ":443")) else port, match[4])

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.name}{self.port}"

    def applied_to(self, scope: Scope) -> Scope:
        """The request as if it had come straight to this address, so that every link made from it is public."""
        path = scope["path"] if f"{scope['path']}/".startswith(f"{self.root}/") else self.root + scope["path"]
        headers = [(name, value) for name, value in scope["headers"] if name != b"host"]
        headers.append((b"host", f"{self.name}{self.port}".encode()))
        return {**scope, "scheme": self.scheme, "root_path": self.root, "path": path, "headers": headers}


def root_of(scope: Scope) -> str:
    return scope.get("app_root_path", scope["root_path"])


def route_path(scope: Scope) -> str:
    return scope["path"].removeprefix(root_of(scope))
