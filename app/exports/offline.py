"""One HTML file with the playground's own modules and styles, and the answers that they would ask the server for."""

import gzip
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from typing import Any

from app.encoding import to_json
from app.exports.answers import PageRequest, kept_moments, pictures
from app.exports.run_file import without_ids
from app.routes.assets import compressed, modules_of, playground_sheets
from app.routes.pages import templates
from app.routes.previews import preview_item
from app.routes.system import catalog
from app.settings import ASSETS
from app.store.runs import RunRow
from engine.allowance import allowance
from engine.recording import Recording
from engine.views import View, scoring

STATIC, ENTRY = ASSETS / "static", "offline.js"
OVERVIEW_EFFORT = 2e9  # nanoseconds for all runs


def page(recordings: Sequence[Recording], rows: Sequence[RunRow], request: PageRequest) -> str:
    answers = {
        "catalog": catalog(),
        "runs": [_run(*run, OVERVIEW_EFFORT / len(rows)) for run in zip(recordings, rows, strict=True)],
        "view": request.view | {"selected": request.selected},
        "moments": kept_moments(recordings[request.selected], request),
        "pictures": pictures(recordings, request),
    }
    packed = b64encode(gzip.compress(to_json(answers), 3)).decode()
    title = rows[request.selected].title or "A run"
    return templates.get_template("offline.html").render(title=title, answers=packed, **_program())


def _run(recording: Recording, row: RunRow, effort: float) -> View:
    """The spec's own rows stay behind, since test rows may be among them. The panels have theirs from `about`."""
    spec = without_ids(recording.experiment.spec).model_dump(exclude={"data": {"x", "y"}})
    with allowance(effort):
        item = preview_item(recording)
    if data := spec.get("data"):
        data |= {"x": [], "y": []} if getattr(getattr(recording.experiment.spec, "data", None), "x", None) else {}
        item["about"]["settings"]["data"] |= {name: data[name] for name in ("id", "vectors") if name in data}
    return {
        "spec": spec | {"title": row.title},
        "item": item | {"stop_reason": item["stop_reason"] or "exported"},
        "test": scoring.on_test_rows(recording) if row.unsealed else None,
    }


def _address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


@cache
def _program() -> dict[str, Any]:
    # A module at a data: address has no folder, so they go by whole names.
    modules = {name: _address("text/javascript", source.encode()) for name, source in modules_of(ENTRY).items()}
    import_map = to_json({"imports": modules})
    sheets = b"\n".join((STATIC / "css" / f"{name}.css").read_bytes() for name in ["base", *playground_sheets()])
    return {
        "import_map": import_map.decode(),
        "import_map_hash": b64encode(sha256(import_map).digest()).decode(),
        "entry": modules[ENTRY],
        "theme": _address("text/javascript", (STATIC / "theme.js").read_bytes()),
        "styles": _address("text/css;charset=utf-8", sheets),
        "icon": _address("image/svg+xml", (STATIC / "icon.svg").read_bytes()),
        "plotly": b64encode(compressed("plotly.js")).decode(),
    }
