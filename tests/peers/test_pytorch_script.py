"""The exported script, run in PyTorch, against the run that it came from."""

import subprocess
import sys

import numpy as np
import pytest

from app.exports.pytorch import ACTIVATIONS, OPTIMIZERS, script
from engine.network.activations import Activation
from tests.support import on_sheet, sheet_of, train, trained

pytest.importorskip("torch")

TASKS = [
    {"data": {"name": "linear", "points": 23, "scale_target": "standardize"}},
    {"data": {"name": "moons", "points": 31, "degree": 2}, "label_smoothing": 0.1},
    {"data": {"name": "iris"}},
    {"data": {"name": "iris", "scale": "whiten"}, "loss": "hinge", "margin": 0.7},
    {"data": {"name": "iris"}, "loss": "squared", "model": {"output": "softmax"}},
    {"data": {"name": "circle", "points": 30}, "model": {"output": "tanh"}},
    {"data": {"name": "circle", "points": 30}, "loss": "squared", "model": {"output": "sigmoid"}},
]
EDITED = {"momentum": "momentum", "nesterov": "momentum", "rmsprop": "alpha", "adam": "beta1", "adamw": "beta2"}


def random_spec(seed):
    random = np.random.default_rng(seed)

    def one_of(*choices):
        return choices[random.integers(len(choices))]

    name, task = list(OPTIMIZERS)[seed % len(OPTIMIZERS)], TASKS[seed % len(TASKS)]
    task = TASKS[2] if (name, task.get("loss")) == ("rprop", "hinge") else task  # That pair is refused.
    hidden, rate = one_of([], [4], [5, 3]), 0.02 if OPTIMIZERS[name] == "SGD" else 0.005
    optimizer = {"name": name, "learning_rate": rate, "clip": one_of(0, 0.2)}
    changes = {"batch_size": one_of(5, "full"), "penalty.l2": 0.05, "model.weights.1": 0.3}
    if name != "rprop":
        decay = one_of("constant", "step", "exponential", "cosine", "inverse")
        optimizer["schedule"] = {"name": decay, "warmup": one_of(0, 9)}
        changes["optimizer.learning_rate"] = rate / 2
    if name in EDITED:
        optimizer[EDITED[name]], changes[f"optimizer.{EDITED[name]}"] = one_of(0, 0.8), 0.7
    edits = [{"step": one_of(0, 13), "set": changes}, {"step": 40, "set": {"batch_size": 6, "optimizer.clip": 0.5}}]
    model = {"hidden": hidden, "activation": [one_of(*ACTIVATIONS) for _ in hidden], "bias": one_of(True, True, False)}
    return task | {
        "seed": seed,
        "model": model | task.get("model", {}),
        "optimizer": optimizer,
        "penalty": {"l2": one_of(0, 0.01), "elimination": one_of(0, 0.02), "l1": one_of(0, 0.05) * (name == "sgd")},
        "batch_size": one_of(1, 7, "full"),
        "shuffle": one_of(True, True, False),
        "stop": {"steps": 80, "patience": one_of(None, 2) if task["data"]["name"] == "iris" else None},
        "edits": one_of([], edits),
    }


def difference(recording):
    """The largest over the run, relative to the loss at the same step."""
    names = {"__name__": "exported"}
    exec(script(recording), names)
    steps, losses = zip(*names["train"](names["load"]()), strict=True)
    assert list(steps) == recording.log.steps.tolist()
    return float(np.max(abs(losses / recording.log.metrics["train_loss"] - 1)))


def test_every_activation_has_a_module():
    assert set(ACTIVATIONS) == set(Activation.__members__)


@pytest.mark.parametrize("seed", range(168))
def test_the_script_gives_the_run_s_losses(seed, record_property):
    record_property("difference", found := difference(trained(**random_spec(seed))))
    assert found < 1e-8


@pytest.mark.parametrize("fields", [{"stop": {"patience": 3, "steps": 3000}}, {"stop": {"steps": 50}}])
def test_so_it_does_on_an_upload_with_gaps_and_text(fields, record_property):
    random = np.random.default_rng(0)
    sheet = sheet_of(a=[None, *random.normal(size=99)], b=["x", "y", "z", "x"] * 25, t=random.normal(9, 50, 100))
    recording = train(on_sheet(sheet, data={"target": "t"}, **fields))
    assert recording.state.stop_reason == ("patience" if "patience" in fields["stop"] else "steps")
    record_property("difference", found := difference(recording))
    assert found < 1e-8


def test_the_comparison_can_fail():
    recording = trained(steps=20, rate=0.1, batch_size=3)
    recording.learner.phases[0] = trained(steps=20, rate=0.1, batch_size=2).learner.phases[0]
    assert difference(recording) > 1e-4


def test_it_runs_as_a_file(tmp_path):
    edits = [{"step": 2, "set": {"model.weights": [1, 2, 3]}}]
    (tmp_path / "train.py").write_text(script(trained(steps=5, rate=0.1, edits=edits)))
    printed = subprocess.run([sys.executable, "train.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    _, theirs, ours = np.loadtxt(printed.stdout.splitlines()[1:]).T
    assert len(ours) == 6
    assert theirs == pytest.approx(ours)
