"""Requests to one server, as one owner."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import httpx
import orjson
from httpx_sse import EventSource

from app.encoding import to_json

Json = dict[str, Any]
File = str | PathLike[str] | bytes  # a path, or a file's content

TIMEOUT = httpx.Timeout(600, connect=10)  # A large surface or sweep takes a while before it answers.
PATIENCE = 60  # seconds, with a server that says it is busy


class RavineError(Exception):
    """The server's own message, or why it could not be asked."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status  # of the refusal; None if there was no answer, or if a run failed


def _message(response: httpx.Response) -> str:
    is_json = response.headers.get("content-type") == "application/json"
    detail = response.json().get("detail") if is_json else None
    if not isinstance(detail, list):
        return str(detail or f"{response.url} answered {response.status_code} {response.reason_phrase}")
    named = ((".".join(map(str, each["loc"][1:])), each["msg"]) for each in detail)
    return "\n".join(text if text.startswith(field) else f"{field}: {text}" for field, text in named)


def form_with(file: File, fields: Mapping[str, Any]) -> Json:
    """The arguments of a request that sends a file."""
    name, content = ("table", file) if isinstance(file, bytes) else (Path(file).name, Path(file).read_bytes())
    return {"files": {"file": (name, content)}, "data": {k: v for k, v in fields.items() if v is not None}}


class Connection:
    def __init__(self, server: str, token: str | None, class_key: str | None) -> None:
        server, _, key_in_link = server.partition("/join?key=")
        self.server, self.token, self._class_key = server.rstrip("/"), token, key_in_link or class_key
        if not self.server.startswith(("http://", "https://")):
            raise RavineError(f"Expected a server's address such as http://127.0.0.1:8000, not {server!r}.")
        with self._reaching():
            self.http = httpx.Client(base_url=f"{self.server}/api/v1", timeout=TIMEOUT)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (httpx.TransportError, httpx.InvalidURL) as error:
            raise RavineError(f"Ravine cannot be reached at {self.server}: {error}") from error

    def _headers(self, **more: str) -> dict[str, str]:
        secrets = {"Authorization": self.token and f"Bearer {self.token}", "Ravine-Class-Key": self._class_key}
        return more | {name: value for name, value in secrets.items() if value}

    def _answered(self, request: httpx.Request, stream: bool = False) -> httpx.Response:
        """A busy server is asked again when it says, for as long as patience lasts."""
        deadline = time.monotonic() + PATIENCE
        while not (response := self.http.send(request, stream=stream)).is_success:
            response.read()
            pause = response.headers.get("retry-after", "")
            if response.status_code != 429 or not pause.isdigit() or time.monotonic() + int(pause) > deadline:
                raise RavineError(_message(response), response.status_code)
            time.sleep(int(pause))
        return response

    def send(self, method: str, path: str, body: Any = None, accept: str = "*/*", **more: Any) -> httpx.Response:
        """`body` goes as JSON, and may hold NumPy arrays. The other arguments are httpx's."""
        headers = self._headers(Accept=accept)
        if body is not None:
            headers["Content-Type"], more["content"] = "application/json", to_json(body)
        if params := more.pop("params", None):
            more["params"] = {name: value for name, value in params.items() if value is not None}
        with self._reaching():
            return self._answered(self.http.build_request(method, path, headers=headers, **more))

    def ask(self, method: str, path: str, body: Any = None, **more: Any) -> Json:
        """The answer's JSON. A token in it is taken out, and used from then on."""
        content = self.send(method, path, body, **more).content
        answer: Json = orjson.loads(content) if content else {}
        self.token = answer.pop("owner_token", None) or self.token
        return answer

    def listed(self, path: str) -> Iterator[Json]:
        """The items of every page."""
        query: Json | None = {"limit": 200}
        while query:
            page = self.ask("GET", path, params=query)
            yield from page["items"]
            query = dict(httpx.URL(page["next"]).params) if page.get("next") else None

    def events(self, path: str, params: Json) -> Iterator[tuple[str, Json]]:
        request = self.http.build_request("GET", path, params=params, headers=self._headers())
        with self._reaching(), closing(self._answered(request, stream=True)) as response:
            yield from (
                (event.event, orjson.loads(event.data)) for event in EventSource(response).iter_sse() if event.data
            )
