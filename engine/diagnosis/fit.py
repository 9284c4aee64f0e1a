"""Causes in what is asked of the model: too much penalty, too much freedom, or too little."""

from typing import Any

import numpy as np

from engine.diagnosis.case import FEWEST_STEPS, POOR
from engine.diagnosis.network_case import NetworkCase
from engine.diagnosis.suspicion import Remedy, Suspicion, number

PENALTIES = {
    "penalty.l2": "L2",
    "penalty.l1": "L1",
    "penalty.elimination": "weight elimination",
    "optimizer.weight_decay": "weight decay",
}
RISE = 0.15  # of the baseline: the least rise, or gap, of the validation loss that counts
AMPLE = 10  # training rows for each weight, with which a gap is the luck of the split
ROOMY = 16  # units in a layer that suffice for data of teaching size


def penalty_too_high(case: NetworkCase) -> Suspicion | None:
    strengths = {path: strength for path in PENALTIES if (strength := case.setting(path))}
    remedies = [_weaker(strengths, factor) for factor in (0.01, 1e-4)]
    loss, l2 = case.level("train_loss"), case.rule.penalty.l2
    if case.diverged and l2 * case.rate >= 2:
        message = f"L2 = {number(l2)} adds that much curvature, which is too much for the rate {number(case.rate)}."
        return Suspicion("penalty_too_high", message, remedies, measure="train_loss")
    if not strengths or not case.had_time or case.diverged or loss < POOR * case.baseline or not _pulls_hard(case):
        return None
    named = " and ".join(f"{PENALTIES[path]} = {number(value)}" for path, value in strengths.items())
    size = np.sqrt(np.mean(case.end[case.model.penalised > 0] ** 2))
    message = (
        f"Under {named} the weights end at a typical size of {number(size, 2)}. The training loss is "
        f"{number(loss)}, where ignoring the inputs gives {number(case.baseline)}."
    )
    return Suspicion("penalty_too_high", message, remedies, measure="train_loss")


def _pulls_hard(case: NetworkCase) -> bool:
    """Whether the penalty's pull can rival that of the data."""
    pull = np.linalg.norm(case.model.gradient(case.sample, case.end) * case.model.penalised)
    most = sum(case.rule.penalty) * max(np.sqrt(case.model.size), float(np.linalg.norm(case.end)))
    return bool(most > 0.1 * pull or case.rule.tuning.weight_decay >= 0.1)


def _weaker(strengths: dict[str, float], factor: float) -> Remedy:
    changes = {path: float(f"{min(value, 1) * factor:.2g}") for path, value in strengths.items()}
    return Remedy(", ".join(f"{PENALTIES[path]} {number(value)}" for path, value in changes.items()), changes)


def overfitting(case: NetworkCase) -> Suspicion | None:
    if not case.validated or case.diverged or not case.had_time or case.learner.rows > AMPLE * case.learner.size:
        return None
    training, validation = case.level("train_loss"), case.level("validation_loss")
    curve = case.log.metrics["validation_loss"]
    best = int(np.argmin(curve))
    step, margin = int(case.log.steps[best]), RISE * case.baseline
    if validation < max(1.5 * training, training + margin) or training > 0.9 * case.baseline:
        return None
    if _classifies_as_well(case):
        return None
    rose = (
        validation > max(curve[best] + margin, 1.25 * curve[best]) and training < case.log.metrics["train_loss"][best]
    )
    if not rose and validation < training + 2 * margin:
        return None
    message = f"The training loss is {number(training)}, but the validation loss is {number(validation)}"
    message += f", up from {number(curve[best])} at update {step:,}." if rose else "."
    message += f" The model has {case.learner.size:,} weights for {case.learner.rows:,} training examples."
    l2 = case.setting("penalty.l2")
    remedies = [Remedy(f"L2 {number(more)}", {"penalty.l2": more}) for more in (0.01, 0.1, 1, 0.001) if more > 2 * l2]
    if (degree := case.spec.data.degree) > 1:
        lower = {degree // 2, min(3, degree - 1)}
        remedies[:0] = [Remedy(f"degree {d}", {"data.degree": d, "model.weights": None}) for d in sorted(lower)]
    if rose and step >= FEWEST_STEPS:
        remedies.insert(1, Remedy(f"stop at {step:,}", {"stop.steps": step}))
    if case.hidden and not case.spec.model.dropout:
        remedies.append(Remedy("dropout 0.2", {"model.dropout": 0.2}))
    if not case.spec.ensemble:
        remedies.append(Remedy("average of 5 networks", {"ensemble": {"over": "bootstrap"}}))
    proven = bool(rose or validation > 3 * case.baseline)
    return Suspicion("overfitting", message, remedies, proven=proven, measure="validation_loss")


def _classifies_as_well(case: NetworkCase) -> bool:
    """One confident mistake among a few validation rows can double their cross-entropy, and is no overfitting."""
    last = case.log.metrics_at(-1)
    rows = len(case.data.validation_rows)
    return "train_accuracy" in last and last["train_accuracy"] - last["validation_accuracy"] < 0.03 + 2 / rows


def underfitting(case: NetworkCase) -> Suspicion | None:
    loss = case.level("train_loss")
    if case.diverged or case.reason == "target_loss" or not case.had_time or loss < 1.5 * POOR * case.baseline:
        return None
    if case.goal:
        levelled = case.last - case.floor < POOR * case.last
    else:
        levelled = case.last > 0.85 * case.level("value", case.steps // 2)
    hidden = case.spec.model.hidden
    if not levelled or (len(hidden) > 1 and min(hidden) >= ROOMY and case.spec.model.activation != "linear"):
        return None
    best = f"The exact optimum of this model is {number(case.floor)}" if case.goal else ""
    message = (
        f"{best or f'The training loss has levelled off at {number(loss)}'}, where ignoring the inputs gives "
        f"{number(case.baseline)}. The model is too simple for the data."
    )
    return Suspicion("underfitting", message, _roomier(case), exact=bool(best), measure="train_loss")


def _roomier(case: NetworkCase) -> list[Remedy]:
    model = case.spec.model
    hidden = [max(ROOMY, units) for units in (model.hidden if len(model.hidden) > 1 else [*model.hidden, 0, 0][:2])]
    bends = model.hidden and isinstance(model.activation, str) and model.activation not in ("linear", "sign")
    changes: dict[str, Any] = {"model.hidden": hidden, "model.weights": None, "model.bias": True}
    changes |= {} if bends else {"model.activation": "tanh", "model.init": "xavier", "model.init_scale": 1}
    larger = Remedy(f"hidden layers {'-'.join(map(str, hidden[:4]))}{'…' if hidden[4:] else ''}", changes)
    # A single layer's rate, batch and number of updates seldom suit a network.
    suited = {"optimizer": {"learning_rate": 0.1}, "batch_size": 16, "data.scale": "standardize", "stop.epochs": None}
    suited |= {"stop.steps": max(4000, case.learner.last_step)}
    suited |= {} if case.data.table.classes else {"data.scale_target": "standardize"}
    retuned = Remedy(f"{larger.title}, retuned", changes | suited)
    return [larger, retuned] if model.hidden else [retuned]
