"""One sweep on a server."""

from typing import Any

import numpy as np
lazy from plotly.graph_objects import Figure

from app.client.connection import Json
from app.client.job import Job
from app.client.run import Run
from app.encoding import to_json
from engine.arrays import Floats
from engine.learners.learner import FAILED
lazy from app.client import figures


class Sweep(Job):
    COLLECTION = "sweeps"

    @property
    def results(self) -> list[Json]:
        """The cells that have ended, each with its number `cell`, `values`, `stop_reason`, `step` and `metrics`."""
        return self._whole("results")

    @property
    def axes(self) -> dict[str, list[Any]]:
        """Each varied field's values."""
        return self._whole("axes")

    @property
    def best(self) -> Json | None:
        """Chosen on validation error, or on training error if no rows are held out."""
        return self.about["best"]

    @property
    def metric(self) -> str:
        """What cells are compared by."""
        return "validation_loss" if any("validation_loss" in cell["metrics"] for cell in self.results) else "train_loss"

    def array(self, metric: str | None = None) -> Floats:
        """A grid's metric, with an axis for each field; a random search's, by cell. NaN: diverged, or not done."""
        values, metric = np.full(self.about["cells"], np.nan), metric or self.metric
        known = dict.fromkeys(name for cell in self.results for name in cell["metrics"])
        if known and metric not in known:
            raise KeyError(f"Expected one of {', '.join(known)}, not {metric!r}.")
        for cell in self.results:
            values[cell["cell"]] = np.nan if cell["stop_reason"] in FAILED else cell["metrics"].get(metric, np.nan)
        return values if self.spec["samples"] else values.reshape([len(each) for each in self.axes.values()])

    def open(self, cell: int) -> Run:
        """Start this cell as a run of its own, with all its frames."""
        spec = self._get(f"/cells/{cell}")["spec"]
        return Run(self._connection, self._connection.ask("POST", "/runs", spec))

    def csv(self) -> str:
        return self._connection.send("GET", f"{self._path}/results.csv").content.decode("utf-8-sig")

    def figure(self, metric: str | None = None) -> Figure:
        """A curve for one field, a map for a grid of two, and parallel coordinates otherwise. Seeds are averaged."""
        metric = metric or self.metric
        values, title = self.array(metric), self.about["title"]
        axes = {
            field: [each if type(each) in (int, float) else _text(each) for each in axis]
            for field, axis in self.axes.items()
        }
        seeds = [place for place, field in enumerate(axes) if field.endswith("seed")][: len(axes) - 1]
        settings = {field: axis for place, (field, axis) in enumerate(axes.items()) if place not in seeds}
        if self.spec["samples"] or len(settings) > 2:
            return figures.parallel(self.results, values.ravel(), metric, title)
        by_seed = np.moveaxis(values, seeds, range(len(seeds))).reshape(-1, *map(len, settings.values()))
        if len(settings) == 1:
            return figures.band(settings, by_seed, metric, title)
        return figures.heatmap(settings, by_seed.mean(axis=0), self._whole("boundary"), metric, title)

    def _poll(self, seconds: float) -> None:
        """Only the new cells travel."""
        known = self.results
        news = self._get("/results", after=len(known), wait=seconds)
        self.about |= news | {"results": sorted(known + news["results"], key=lambda cell: cell["cell"])}

    def _progress(self) -> tuple[float, float]:
        return self.about["progress"], 1

    def _standing(self) -> str:
        best = (
            f", best {self.best['metric']} {self.best['value']:.4g} at {_text(self.best['values'])}"
            if self.best
            else ""
        )
        return f"{self.status}, {self.about['done']:,} of {self.about['cells']:,} cells{best}"


def _text(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value).decode()
