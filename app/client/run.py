"""One run on a server."""

import time
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
lazy from plotly.graph_objects import Figure

from app.client.connection import File, Json, RavineError, form_with
from app.client.job import Job
from app.encoding import unpack
from engine.arrays import Arrays, Floats
lazy from app.client import figures

RECONNECT_FOR, RECONNECT_EVERY = 30, 0.5  # seconds
EXPORTS = {
    ".csv": "frames.csv",
    ".npz": "weights.npz",
    ".json": "weights.json",
    ".ravine": "run.ravine",
    ".html": "page.html",
    ".py": "train.py",
}
Rows = NDArray[Any] | Sequence[Sequence[Any] | Mapping[str, Any]]


def _with_arrays(answer: Json, *names: str) -> Json:
    """JSON's null for a number that is not finite becomes NaN."""
    return answer | {name: np.array(answer[name], dtype=np.float64) for name in names if answer.get(name) is not None}


class Run(Job):
    COLLECTION = "runs"

    @property
    def stop_reason(self) -> str | None:
        return self.about["stop_reason"]

    @property
    def step(self) -> int:
        return self.about["step"]

    @property
    def metrics(self) -> dict[str, float]:
        return self.about["metrics"]

    @property
    def weights(self) -> Floats:
        return np.array(self._whole("weights"), dtype=np.float64)

    def pause(self) -> Self:
        return self._change("POST", "/pause")

    def resume(self) -> Self:
        return self._change("POST", "/resume")

    def fork(self, changes: Mapping[str, Any] | None = None) -> Run:
        """Start it again as one's own, with new values for some dotted fields."""
        return Run(self._connection, self._connection.ask("POST", f"{self._path}/fork", {"set": dict(changes or {})}))

    def stream(self, weights: bool | None = None) -> Iterator[Json]:
        """Every frame from the first, as it comes. After a dropped connection it goes on where it was."""
        last, heard = -1, time.monotonic()
        while True:
            try:
                query = {"after": last} | ({} if weights is None else {"weights": weights})
                for name, data in self._connection.events(f"{self._path}/events", query):
                    if name == "end":
                        self.refresh().wait(progress=False)
                        return
                    for values in zip(*data.values(), strict=True) if name == "frames" else ():
                        yield (frame := _with_arrays(dict(zip(data, values, strict=True)), "weights"))
                        last = frame["step"]
                    heard = time.monotonic()
            except RavineError as error:
                if error.status or self.status == "failed" or time.monotonic() - heard > RECONNECT_FOR:
                    raise
            time.sleep(RECONNECT_EVERY)

    def frames(self) -> Arrays:
        """The log so far: `step`, `train_loss` and the other metrics, as columns of equal length."""
        return {name: np.array(column) for name, column in self._get("/frames", weights=False).items()}

    def path(self) -> tuple[NDArray[np.int64], Floats]:
        """The logged steps that hold weights, and a row of weights for each."""
        frames = self._get("/frames", weights=True)
        kept = [index for index, weights in enumerate(frames["weights"]) if weights is not None]
        return np.array(frames["step"])[kept], np.array([frames["weights"][index] for index in kept], dtype=np.float64)

    def at(self, step: int) -> Json:
        """`weights`, `metrics` and `gradient` after exactly this many updates."""
        return _with_arrays(self._get(f"/steps/{step}"), "weights", "gradient")

    def surface(self, plane: str = "weights", **settings: Any) -> Arrays:
        """`z[r, c]` is loss plus penalty at `origin + x[c]·u + y[r]·v`."""
        query = {"plane": plane, **settings}
        return unpack(
            self._connection.send(
                "GET", f"{self._path}/surface", None, "application/octet-stream", params=query
            ).content
        )

    def curvature(self, step: int | None = None) -> Json:
        return _with_arrays(self._get("/curvature", step=step), "eigenvalues", "axes")

    def diagnosis(self) -> list[Json]:
        """Each finding has a `code`, a `message` and a `fix`: a spec that was tried, or None."""
        return self._get("/diagnosis")["findings"]

    def evaluation(self, step: int | None = None) -> Json:
        """Its scores and mistakes, beside the baselines'."""
        return self._get("/evaluation", step=step)

    def unseal(self) -> Json:
        """The same, with the `test` score. Anyone with the link sees it from then on."""
        return self._connection.ask("POST", f"{self._path}/unseal")

    def predict(self, rows: Rows | File, step: int | None = None, **reading: Any) -> NDArray[Any]:
        """A number or class for each row. Rows are lists in the features' order, dicts by name, or a table's file."""
        return np.array(self.predict_in_full(rows, step, **reading)["predictions"])

    def predict_in_full(self, rows: Rows | File, step: int | None = None, **reading: Any) -> Json:
        """With the `classes` and their `probabilities`, and the gaps that were `filled`."""
        if isinstance(rows, str | PathLike | bytes):
            found = self._connection.ask(
                "POST", f"{self._path}/predict/file", **form_with(rows, {"step": step, **reading})
            )
        else:
            found = self._connection.ask("POST", f"{self._path}/predict", {"rows": rows, "step": step, **reading})
        return _with_arrays(found, "probabilities")

    def export(self, path: str | PathLike[str], step: int | None = None, panels: Sequence[str] = ()) -> Path:
        """Write a file, whose ending says which. `step` is for weights, and `panels` for the offline page."""
        path = Path(path)
        if not (name := EXPORTS.get(path.suffix.lower())):
            raise RavineError(f"Expected a file name that ends in one of {', '.join(EXPORTS)}, not {path.name!r}.")
        query = {"step": step, "panels": ",".join(panels) or None}
        path.write_bytes(self._connection.send("GET", f"{self._path}/export/{name}", params=query).content)
        return path

    def layers(self, step: int | None = None) -> Arrays:
        """The flat `weights` after this many updates, and each layer's arrays by name."""
        found = self._get("/export/weights.json", step=step)
        return {name: np.array(values, dtype=np.float64) for name, values in found.items() if name != "step"}

    def calls(self) -> Json:
        """The `curl` and `python` calls that train it again."""
        return self._get("/export/calls")

    def figure(self) -> Figure:
        """The error over time."""
        return figures.curves(self.frames(), self.about["title"])

    def surface_figure(self, plane: str = "pca", **settings: Any) -> Figure:
        """The error surface's contours, with the run's path on them."""
        return figures.contours(self._get("/surface", plane=plane, **settings), self.about["title"])

    def _poll(self, seconds: float) -> None:
        self.about = self._get("", wait=seconds)

    def _progress(self) -> tuple[float, float]:
        return self.step, self.step if self.status == "finished" else self.about["planned_steps"]

    def _standing(self) -> str:
        ending = f" ({self.stop_reason})" if self.stop_reason else ""
        return f"{self.status}{ending} at step {self.step:,}, train_loss {self.metrics['train_loss']:.4g}"
