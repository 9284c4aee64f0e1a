"""Plotly figures of runs and sweeps. Plotly reads markup in labels, so users' text is escaped."""

from typing import Any
from xml.sax.saxutils import escape  # Plotly would show the `&quot;` of `html.escape` as it stands.

import numpy as np
import plotly.graph_objects as go

from app.client.connection import Json
from engine.arrays import Arrays, Floats

Axes = dict[str, list[Any]]


def _figure(traces: list[Any], title: str, x: Json, y: Json) -> go.Figure:
    return go.Figure(
        traces, {"title": {"text": escape(title) or "Ravine"}, "xaxis": x, "yaxis": y, "template": "plotly_white"}
    )


def _is_wide(values: Any) -> bool:
    """Whether a logarithmic scale suits them."""
    known = np.array(values, dtype=np.float64)[np.isfinite(values)]
    return bool(len(known) and known.min() > 0 and known.max() > 30 * known.min())


def _scale(title: str, values: Any) -> Json:
    return {"title": {"text": escape(title)}, "type": "log" if _is_wide(values) else "linear"}


def _field_axis(field: str, values: list[Any]) -> tuple[list[Any], Json]:
    if any(isinstance(value, str) for value in values) or not np.all(np.diff(values) > 0):
        return [escape(str(value)) for value in values], {"title": {"text": escape(field)}, "type": "category"}
    evenly = np.allclose(np.diff(values, 2), 0, atol=1e-3 * np.ptp(values))
    return values, _scale(field, [] if evenly else values)


def curves(frames: Arrays, title: str) -> go.Figure:
    names = [name for name in ("train_loss", "validation_loss") if name in frames]
    traces = [go.Scatter(x=frames["step"], y=frames[name], name=name, mode="lines") for name in names]
    return _figure(traces, title, {"title": {"text": "update"}}, _scale("error", frames["train_loss"]))


def contours(surface: Json, title: str) -> go.Figure:
    path, z = surface["paths"][0], np.array(surface["z"], dtype=np.float64)
    traces = [
        go.Contour(x=surface["x"], y=surface["y"], z=z, colorscale="Blues", colorbar={"title": {"text": "error"}}),
        go.Scatter(x=path["x"], y=path["y"], text=path["step"], name="path", mode="lines", line={"color": "#d9480f"}),
    ]
    x = {"title": {"text": "along u"}, "range": [surface["x"][0], surface["x"][-1]], "constrain": "domain"}
    y = {"title": {"text": "along v"}, "range": [surface["y"][0], surface["y"][-1]], "scaleanchor": "x"}
    return _figure(traces, title, x, y)


def band(axes: Axes, by_seed: Floats, metric: str, title: str) -> go.Figure:
    [(x, x_axis)] = (_field_axis(*each) for each in axes.items())
    edge = {"x": x, "mode": "lines", "line": {"width": 0, "color": "#1f6feb"}, "showlegend": False}
    traces = [
        go.Scatter(y=by_seed.min(axis=0), name="lowest", **edge),
        go.Scatter(y=by_seed.max(axis=0), name="highest", fill="tonexty", **edge),
        go.Scatter(x=x, y=by_seed.mean(axis=0), name="mean", mode="lines+markers", line={"color": "#1f6feb"}),
    ]
    return _figure(traces, title, x_axis, _scale(metric, by_seed))


def _shades(values: Floats, metric: str) -> tuple[Floats, Json]:
    wide = _is_wide(values)
    return np.log10(values) if wide else values, {"title": {"text": f"log₁₀ {metric}" if wide else metric}}


def heatmap(axes: Axes, values: Floats, boundary: Json | None, metric: str, title: str) -> go.Figure:
    """Cells that diverged are blank."""
    (x, x_axis), (y, y_axis) = (_field_axis(*each) for each in axes.items())
    z, colorbar = _shades(values.T, metric)
    traces = [go.Heatmap(x=x, y=y, z=z, colorscale="Viridis", colorbar=colorbar, hoverongaps=False)]
    if boundary:
        across, up = (boundary["values"][field] for field in axes)
        traces.append(go.Scatter(x=across, y=up, name=boundary["formula"], mode="lines", line={"color": "#d9480f"}))
    return _figure(traces, title, x_axis, y_axis)


def parallel(results: list[Json], values: Floats, metric: str, title: str) -> go.Figure:
    """Cells that diverged are left out."""
    sound = [cell for cell in results if np.isfinite(values[cell["cell"]])]
    shades, colorbar = _shades(values[[cell["cell"] for cell in sound]], metric)
    dimensions = []
    for field in sound[0]["values"] if sound else ():
        column = [cell["values"][field] for cell in sound]
        if all(type(value) in (int, float) for value in column):
            places, label = _shades(np.array(column), escape(field))
            dimensions.append({"label": label["title"]["text"], "values": places})
        else:
            names, codes = np.unique([escape(str(value)) for value in column], return_inverse=True)
            ticks = {"tickvals": np.arange(len(names)), "ticktext": names}
            dimensions.append({"label": escape(field), "values": codes, **ticks})
    dimensions.append({"label": colorbar["title"]["text"], "values": shades})
    return _figure(
        [go.Parcoords(dimensions=dimensions, line={"color": shades, "colorscale": "Viridis"})], title, {}, {}
    )
