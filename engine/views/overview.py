"""All about a run that does not change from step to step."""

from zlib import crc32

import numpy as np

from engine.allowance import allowance
from engine.geometry.curvature import WHOLE_UP_TO, spectrum
from engine.geometry.objective import Objective
from engine.geometry.quadratic import CLOSED_FORM_EFFORT
from engine.optimizers.theory import best_settings
from engine.recording import Recording
from engine.spec.network import NetworkSpec
from engine.views import View
from engine.views.costs import Unsolved, solved_if_cheap

NO_DATA: View = {"names": [], "features": [], "classes": None, "count": 0, "training": 1, "rows": [], "x": [], "y": []}
NO_NETWORK: View = {"layers": [], "bias": False, "loss": None, "data": NO_DATA, "image": None, "entropy": None}
NO_DESCENT: View = {"loss_scale": 1.0, "phases": [], "bowls": None}


def overview(recording: Recording) -> View:
    """Every kind has the same fields, empty where they do not apply, and may add its own."""
    experiment, learner = recording.experiment, recording.learner
    return {
        "kind": experiment.spec.kind,
        "size": learner.size,
        "settings": _settings(recording),
        "planned_steps": learner.last_step,
        "start": experiment.start if learner.size <= WHOLE_UP_TO else None,
        **NO_DESCENT,
        **NO_NETWORK,
        **experiment.kind.overview(recording),
    }


def descent_overview(recording: Recording) -> View:
    learner = recording.descent
    objectives = list({id(each): each for each in map(learner.objective_at, learner.landmarks)}.values())
    with allowance(CLOSED_FORM_EFFORT):  # Each edit of a penalty makes another objective.
        unsolved = {id(each) for each in objectives if isinstance(solved_if_cheap(each), Unsolved)}
    has_bowls = learner.size <= WHOLE_UP_TO and not unsolved and all(each.optimum is not None for each in objectives)
    phases = [
        {
            "step": phase.step,
            "rate": phase.rule.rate,
            "batch": phase.rule.batch,
            "stable_rate": None
            if id(learner.objective_at(phase.step)) in unsolved
            else learner.stable_rate(phase.step),
            "bowl": [id(each) for each in objectives].index(id(learner.objective_at(phase.step))),
        }
        for phase in learner.phases
    ]
    return {
        "loss_scale": objectives[0].scale,
        "phases": phases,
        "bowls": [_bowl(objective) for objective in objectives] if has_bowls else None,
    }


def _settings(recording: Recording) -> View:
    """The resolved spec, with a checksum in place of each part that can be large."""
    spec, table = recording.experiment.spec, recording.experiment.table
    settings = spec.model_dump(exclude={"title": True, "data": {"x", "y", "run"}, "model": {"weights"}})
    if getattr(getattr(spec, "data", None), "x", None) and table:
        settings["data"]["rows"] = f"{len(table.x)} (checksum {crc32(table.y.tobytes(), crc32(table.x.tobytes())):08x})"
    if text := settings.get("data", {}).get("text"):
        settings["data"]["text"] = f"{len(text):,} characters (checksum {crc32(text.encode()):08x})"
    if isinstance(spec, NetworkSpec) and (given := spec.model.weights):
        settings["model"]["weights"] = given if len(given) <= 8 else f"checksum {crc32(np.array(given).tobytes()):08x}"
    return settings


def _bowl(objective: Objective) -> View:
    optimum = objective.optimum
    assert optimum is not None
    whole = spectrum(objective, optimum)
    return {
        "optimum": optimum,
        "lowest": objective.scale * objective.values(optimum[None])[0],
        "eigenvalues": whole.eigenvalues,
        "axes": whole.axes,
        "condition_number": whole.condition_number,
        "best": best_settings(whole.eigenvalues),
    }
