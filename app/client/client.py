"""Starting things on a server, and finding them again."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import quote

from app.client.connection import Connection, File, Json, form_with
from app.client.run import Run
from app.client.sweep import Sweep

LOCAL_SERVER = "http://127.0.0.1:8000"


@dataclass(frozen=True)
class Dataset:
    """An upload. `about` says what it holds, and how the file was read."""

    _connection: Connection
    about: Json

    @property
    def id(self) -> str:
        return self.about["id"]

    def data(self, target: str | int | None = None, features: Sequence[str | int] | None = None, **more: Any) -> Json:
        """A spec's `data`. What is left out gets its default."""
        chosen = {"target": target, "features": features}
        return {"source": "upload", "id": self.id, **{k: v for k, v in chosen.items() if v is not None}, **more}

    def delete(self) -> None:
        self._connection.send("DELETE", f"/datasets/{self.id}")

    def __repr__(self) -> str:
        return f"<Dataset {self.about['name']!r} {self.id}>"


class Client:
    """Without a token, it gets one with the first thing that it creates. Keep `token` to be the same owner again."""

    def __init__(self, server: str | None = None, token: str | None = None, class_key: str | None = None) -> None:
        """`server` may be a class's join link, which holds the key."""
        self._connection = Connection(
            server or os.environ.get("RAVINE_SERVER") or LOCAL_SERVER,
            token or os.environ.get("RAVINE_TOKEN"),
            class_key or os.environ.get("RAVINE_CLASS_KEY"),
        )

    @property
    def token(self) -> str | None:
        return self._connection.token

    def request(self, method: str, path: str, body: Any = None, **params: Any) -> Json:
        """Any endpoint under /api/v1, with a JSON body and query parameters."""
        return self._connection.ask(method, path, body, params=params)

    def start(self, spec: Mapping[str, Any] | None = None, **fields: Any) -> Run:
        """Returns at once. The spec may hold NumPy arrays."""
        return Run(self._connection, self.request("POST", "/runs", {**(spec or {}), **fields}))

    def upload(self, file: File, **reading: Any) -> Dataset:
        """A path, or a file's bytes. The keywords overrule how it is read, as in `decimal="comma"`."""
        return Dataset(self._connection, self._connection.ask("POST", "/datasets", **form_with(file, reading)))

    def import_run(self, file: File) -> Run:
        """A path to a `.ravine` file, or its bytes. An unfinished run arrives paused."""
        return Run(self._connection, self._connection.ask("POST", "/runs/import", **form_with(file, {})))

    def sweep(self, base: Mapping[str, Any], vary: Mapping[str, Iterable[Any] | Json], **more: Any) -> Sweep:
        """Returns once every cell has been checked. `samples=N` makes it a random search."""
        values = {field: each if isinstance(each, Mapping | str) else list(each) for field, each in vary.items()}
        return self.start_sweep({"base": dict(base), "vary": values, **more})

    def start_sweep(self, spec: Mapping[str, Any]) -> Sweep:
        return Sweep(self._connection, self.request("POST", "/sweeps", dict(spec)))

    def sweep_presets(self, base: Mapping[str, Any]) -> dict[str, Json]:
        """The usual sweeps of this run, by name, for `start_sweep`."""
        return {
            each["name"]: each["sweep"] for each in self.request("POST", "/sweeps/presets", {"base": base})["items"]
        }

    def share(self, *runs: Run) -> str:
        """A link that shows these runs together."""
        return self.request("POST", "/shares", {"runs": [run.id for run in runs]})["url"]

    def carry_code(self) -> str:
        """Enter it under "My runs" in a browser, which then has this owner's runs too."""
        return self.request("POST", "/owner/code")["code"]

    def use_code(self, code: str) -> None:
        """Become the owner whose browser, or script, gave this code."""
        self.request("POST", "/owner/join", {"code": code})

    def get_run(self, link: str) -> Run:
        """By its id or its link."""
        return Run(self._connection, self.request("GET", f"/runs/{_id_in(link)}"))

    def get_sweep(self, link: str) -> Sweep:
        return Sweep(self._connection, self.request("GET", f"/sweeps/{_id_in(link)}"))

    def runs(self) -> list[Run]:
        """One's own, newest first."""
        return [Run(self._connection, each) for each in self._connection.listed("/runs")]

    def sweeps(self) -> list[Sweep]:
        return [Sweep(self._connection, each) for each in self._connection.listed("/sweeps")]

    def datasets(self) -> list[Dataset]:
        return [Dataset(self._connection, each) for each in self._connection.listed("/datasets")]

    def close(self) -> None:
        self._connection.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _id_in(link: str) -> str:
    return quote(link.partition("?")[0].partition("#")[0].rpartition("/")[2] or "none", safe="")
