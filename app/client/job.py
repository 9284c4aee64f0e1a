"""What runs and sweeps have in common: they go on in the background, have a link, and show themselves."""

import math
import time
from abc import ABC, abstractmethod
from html import escape
from typing import Any, Self

import orjson
lazy from plotly.graph_objects import Figure

from app.client.connection import Connection, Json, RavineError
from app.progress import progress_bar
from app.terminal import harmless

POLL = 0.25  # seconds between updates of the bar. The end is noticed at once.


class Job(ABC):
    """Its attributes are as the server last told them. `refresh` and `wait` bring them up to date."""

    COLLECTION: str

    def __init__(self, connection: Connection, about: Json) -> None:
        self._connection, self.about = connection, about
        self.id: str = about["id"]
        self.url: str = about["url"]
        self._path = f"/{self.COLLECTION}/{self.id}"

    @property
    def status(self) -> str:
        return self.about["status"]

    @property
    def spec(self) -> Json:
        return self._whole("spec")

    def _whole(self, name: str) -> Any:
        """Lists leave the large parts out."""
        return (self.about if name in self.about else self.refresh().about)[name]

    def _get(self, path: str, **params: Any) -> Json:
        return self._connection.ask("GET", self._path + path, params=params)

    def _change(self, method: str, path: str, body: Any = None) -> Self:
        self.about = self._connection.ask(method, self._path + path, body)
        return self

    def refresh(self) -> Self:
        return self._change("GET", "")

    def rename(self, title: str) -> Self:
        return self._change("PATCH", "", {"title": title})

    def cancel(self) -> Self:
        return self._change("POST", "/cancel")

    def delete(self) -> None:
        self._connection.send("DELETE", self._path)

    def wait(self, timeout: float = math.inf, progress: bool = True) -> Self:
        """Until it has ended or is paused. Raises TimeoutError if that takes longer, and RavineError if it failed."""
        deadline = time.monotonic() + timeout
        with progress_bar(progress) as show:
            while self.status in ("queued", "running"):
                if (left := deadline - time.monotonic()) <= 0:
                    raise TimeoutError(f"{self.url} is still {self.status} after {timeout:g} s")
                self._poll(min(POLL, left))
                show(*self._progress())
            show(*self._progress())
        if self.status == "failed":
            raise RavineError(f"{self.url} failed: {self.about['error']}")
        return self

    @abstractmethod
    def _poll(self, seconds: float) -> None: ...

    @abstractmethod
    def _progress(self) -> tuple[float, float]:
        """How much is done, of how much."""

    @abstractmethod
    def _standing(self) -> str: ...

    @abstractmethod
    def figure(self) -> Figure: ...

    def __repr__(self) -> str:
        return harmless(f"<{type(self).__name__} {self.url}: {self._standing()}>")

    def _repr_html_(self) -> str:
        title = self.about["title"] or type(self).__name__
        return f'<p><a href="{escape(self.url)}" target="_blank">{escape(title)}</a>: {escape(self._standing())}</p>'

    def _repr_mimebundle_(self, **_: Any) -> Json:
        """A notebook shows the first of these that it can."""
        figure, standing = self.refresh().figure(), escape(self._standing(), quote=False)
        figure.update_layout(title_subtitle_text=f'{standing} · <a href="{escape(self.url)}">open</a>')
        return {"application/vnd.plotly.v1+json": orjson.loads(figure.to_json()), "text/html": self._repr_html_()}
