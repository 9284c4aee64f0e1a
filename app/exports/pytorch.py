"""A dense network's run as a PyTorch script. It holds numbers only: no text of the user's gets into it."""

import io
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import StrictUndefined, Template

from engine.errors import require
from engine.learners.on_network import NetworkDescent
from engine.learners.phases import Phase
from engine.network.activations import LEAK, Activation
from engine.recording import Recording
from engine.spec.network import NetworkSpec

SCRIPT = Template(
    Path(__file__).with_name("train.py.jinja").read_text("utf-8"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
OPTIMIZERS = {
    "sgd": "SGD",
    "momentum": "SGD",
    "nesterov": "SGD",
    "adagrad": "Adagrad",
    "rmsprop": "RMSprop",
    "adam": "Adam",
    "adamw": "AdamW",
    "rprop": "Rprop",
}
ACTIVATIONS = {
    "linear": None,
    "sigmoid": "nn.Sigmoid()",
    "tanh": "nn.Tanh()",
    "relu": "nn.ReLU()",
    "leaky_relu": f"nn.LeakyReLU({LEAK})",
    "softplus": "nn.Softplus(threshold=50)",
    "sine": "Sine()",
    "sign": "Sign()",
}
DECAYS = {
    "step": "{factor} ** (step // {period})",
    "exponential": "{factor} ** (step / {period})",
    "cosine": "(1 + math.cos(math.pi * min(1, step / {period}))) / 2",
    "inverse": "1 / (1 + step / {period})",
}
NEARLY_ZERO = 1e-300  # At a momentum of zero, PyTorch keeps no velocity and refuses Nesterov's rule.


def check_possible(spec: Any) -> NetworkSpec:
    """Raises InputError with the reason why PyTorch would not give the same losses."""
    require(isinstance(spec, NetworkSpec), "kind", f"the PyTorch script is for dense networks, not for {spec.kind!r}")
    reasons = {
        "model.convolution": (spec.model.convolution, "the PyTorch script is for dense layers only"),
        "model.dropout": (spec.model.dropout, "PyTorch draws other masks, so its losses would differ"),
        "ensemble": (spec.ensemble, "the PyTorch script trains one network, and these losses are those of a mean"),
        "posterior": (spec.posterior, "PyTorch has no sampler that would make the same moves"),
    }
    for field, (is_used, reason) in reasons.items():
        require(not is_used, field, reason)
    name = spec.optimizer.name
    require(name in OPTIMIZERS, "optimizer.name", f"PyTorch has no {name}. It has {', '.join(OPTIMIZERS)}")
    if name == "rprop":
        _check_rprop(spec)
    return spec


def _check_rprop(spec: NetworkSpec) -> None:
    optimizer, schedule = spec.optimizer, spec.optimizer.schedule
    is_edited = any("optimizer.learning_rate" in edit.set for edit in spec.edits)
    is_steady = optimizer.learning_rate and schedule.name == "constant" and not schedule.warmup and not is_edited
    require(is_steady, "optimizer", "PyTorch's Rprop needs a rate above 0 that never changes")
    moves = 1 not in (optimizer.grow, optimizer.shrink)
    require(moves, "optimizer", "PyTorch's Rprop needs grow above 1 and shrink below 1")
    cancels = "the hinge's gradients often cancel, and Rprop then follows the sign of rounding errors, which differ"
    require(spec.loss != "hinge", "loss", cancels)


def script(recording: Recording) -> str:
    spec, learner = check_possible(recording.experiment.spec), recording.network
    return SCRIPT.render(
        spec=spec,
        steps=recording.last_step,
        modules=_modules(learner, spec),
        optimizer=OPTIMIZERS[spec.optimizer.name],
        tuning=_tuning(spec, learner.phases[0]),
        settings=_settings(spec, learner.phases[0]),
        edits=_edits(spec, learner.phases),
        share=_share(spec),
        loss_scale=learner.data.loss_scale,
        shuffles=spec.shuffle and any(phase.rule.batch < learner.rows for phase in learner.phases),
        restores=recording.state.stop_reason in ("patience", "steps", "epochs"),
        arrays=_arrays(recording),
    )


def _modules(learner: NetworkDescent, spec: NetworkSpec) -> list[str]:
    """Cross-entropy takes the output layer's sums."""
    layers, modules = learner.model.layers, []
    for layer in layers:
        modules.append(f"nn.Linear({layer.inputs}, {layer.units}{'' if layer.biases else ', bias=False'})")
        if (layer.hidden or spec.loss == "squared") and (module := ACTIVATIONS[Activation(layer.activation).name]):
            modules.append(module)
    return modules + ["nn.Softmax(dim=1)"] * (spec.loss == "squared" and spec.model.output == "softmax")


def _tuning(spec: NetworkSpec, phase: Phase) -> dict[str, Any]:
    """The optimizer's settings, under PyTorch's names."""
    tuning = phase.rule.tuning
    momentum, adam = tuning.momentum or NEARLY_ZERO, {"betas": (tuning.beta1, tuning.beta2), "eps": tuning.eps}
    by_name: dict[str, dict[str, Any]] = {
        "sgd": {},
        "momentum": {"momentum": momentum},
        "nesterov": {"momentum": momentum, "nesterov": True},
        "adagrad": {"eps": tuning.eps},
        "rmsprop": {"alpha": tuning.alpha, "eps": tuning.eps},
        "adam": adam,
        "adamw": {**adam, "weight_decay": tuning.weight_decay},
        "rprop": {"etas": (tuning.shrink, tuning.grow)},
    }
    return by_name[spec.optimizer.name]


def _settings(spec: NetworkSpec, phase: Phase) -> dict[str, float]:
    """Those that the script applies itself. One that the run never uses is left out."""
    rule, edited = phase.rule, {name.rpartition(".")[2] for edit in spec.edits for name in edit.set}
    optional = {"clip": rule.clip, **rule.penalty._asdict()}
    used = {name: value for name, value in optional.items() if value or name in edited}
    return {"rate": rule.rate, "batch": rule.batch, **used}


def _edits(spec: NetworkSpec, phases: list[Phase]) -> dict[int, dict[str, Any]]:
    """The start already has the edits of step 0."""
    return {
        phase.step: {
            "settings": _settings(spec, phase),
            "optimizer": _tuning(spec, phase),
            "weights": phase.new_weights,
        }
        for phase in phases[1:]
    }


def _share(spec: NetworkSpec) -> str:
    schedule = spec.optimizer.schedule
    warmup = f"min(1, (step + 1) / {schedule.warmup})" if schedule.warmup > 1 else ""
    return " * ".join(filter(None, [warmup, DECAYS.get(schedule.name, "").format(**dict(schedule))]))


def _arrays(recording: Recording) -> str:
    learner, log = recording.network, recording.log
    training, validation = learner.data.training, learner.data.validation
    arrays: dict[str, Any] = {"x": training.inputs, "t": training.targets, "start": learner.first_weights}
    if learner.patience:
        arrays |= {"validation_x": validation.inputs, "validation_t": validation.targets}
    np.savez(file := io.BytesIO(), steps=log.steps, losses=log.metrics["train_loss"], **arrays)
    return b64encode(file.getvalue()).decode()
