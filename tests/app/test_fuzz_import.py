"""
A run file that is accepted can be opened, looked at, exported and resumed.

Compiled kernels check no bounds, so run this with `NUMBA_DISABLE_JIT=1` too: a wild index then raises.
"""

import io
from contextlib import suppress
from copy import deepcopy

import numpy as np
import pytest

from app.encoding import to_json
from app.exports import importing, numbers, pytorch, run_file
from app.routes.previews import preview_item
from engine.errors import InputError
from engine.recording import Recording
from engine.training import advance
from engine.views import history, landscape, scoring
from engine.views.focus import Focus
from engine.views.moments import MomentRequest, moments
from tests.app.exporting import MOONS, RUNS, closed, export, opened
from tests.app.test_exports_import import spec_named
from tests.fuzzing import seeds, showing
from tests.support import start

NUMBERS = [0, 1, -1, 2, 0.5, 7, 1000, -1000, 2**31, 2**62, 1e300, -1e300, 5e-324, np.nan, np.inf]
VALUES = [*NUMBERS[:9], None, True, "", "a", [], [0], ["a"], [[]], {}]
WITH_MEMORY = ["rprop", "conjugate_gradient", "bold_driver"]


def spoil_an_array(arrays, random):
    """The learner's vector is kept three times, and a change in only one would mostly be refused for that."""
    names = random.choice([[name] for name in sorted(arrays)] + [["snapshots", "frame", "checkpoint"]] * 8)
    value, back = random.choice(NUMBERS), random.choice([1, 2, 3, 4, random.randint(1, 10**6)])
    for array in (arrays[name] for name in names if arrays[name].size):
        rows = array.reshape(-1, array.shape[-1])
        rows[min(1, len(rows) - 1) :, -back % rows.shape[1]] = np.float64(value).astype(array.dtype)


def spoil_a_field(part, random):
    key = random.choice(list(part) if isinstance(part, dict) else range(len(part)))
    if part[key] and isinstance(part[key], dict | list) and random.random() < 0.9:
        spoil_a_field(part[key], random)
    elif random.random() < 0.2:
        del part[key]
    else:
        part[key] = random.choice(VALUES)


def use(run):
    recording = Recording(run.experiment, run.whole.log, run.whole.state)
    kind, steps = run.experiment.kind, [min(1, recording.last_step), recording.last_step]
    assert to_json(preview_item(recording))
    views = [lambda name=name: moments(recording, MomentRequest(steps=steps, show=[name])) for name in kind.parts]
    views += [lambda view=view: view(recording, Focus()) for name, view in kind.views.items() if name not in SLOW]
    views += [
        lambda: landscape.surface(recording, landscape.SurfaceRequest(plane="pca", resolution=3)),
        lambda: landscape.curvature(recording, None),
        lambda: history.layer_history(recording),
        lambda: scoring.evaluation(recording, None, True),
        lambda: numbers.named_weights(recording, None),
        lambda: pytorch.script(recording),
    ]
    for view in views:
        with suppress(InputError):
            assert to_json(view())
    if run.whole.state.stop_reason is None:
        advance(run.experiment, run.whole.state, 30)


SLOW = ("capacity", "timing")  # and they read nothing of the file


@pytest.mark.parametrize("name", [*RUNS, *WITH_MEMORY, "table", "two classes", "text", "vectors", "diverged"])
@np.errstate(all="ignore")
def test_fuzzed_run_files(client, name):
    spec = MOONS | {"optimizer": {"name": name}} if name in WITH_MEMORY else spec_named(client, name)
    sound = opened(export(client, start(client, **spec), "run.ravine"))
    for number, random in enumerate(seeds(6)):
        random.seed(f"{name} {number}")
        description, arrays = deepcopy(sound)
        if random.random() < 0.5:  # as if it had been paused
            description["stop_reason"] = None
            description["spec"]["stop"] |= {"steps": int(arrays["steps"][-1]) + 20, "epochs": None}
        if random.random() < 0.7:
            spoil_an_array(arrays, random)
        else:
            spoil_a_field(
                random.choice([description, description["spec"], description["labels"] or description]), random
            )
        with showing(name, number):
            try:
                run = importing.checked(run_file.read(io.BytesIO(closed(description, arrays))))
            except InputError:
                continue
            use(run)
