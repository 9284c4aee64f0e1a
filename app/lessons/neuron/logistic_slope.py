"""The factor y(1 − y) stalls a logistic neuron that is confidently wrong."""

import numpy as np

from app.lessons.lesson import Choice, Claim, Lesson, Runs, Setup, Slider
from app.lessons.neuron import other_data
from engine.recording import Recording

WRONG, UNSURE = [-3, -1.5], [-0.2, -0.1]


def updates_to_learn(run: Recording) -> float:
    return float(min(run.log.steps[run.log.metrics["train_accuracy"] >= 0.9], default=np.inf))


def numbers(runs: Runs) -> dict[str, float | str]:
    entropy, squared = runs
    y = 1 / (1 + np.exp(-squared.network.data.training.inputs @ squared.weights_at(0)))
    return {
        "wrong": f"{1 - squared.log.metrics['train_accuracy'][0]:.0%}",
        "slope": f"{np.median(y * (1 - y)):.5f}",
        "squared": updates_to_learn(squared),
        "entropy": updates_to_learn(entropy),
    }


def squared_error_lags(runs: Runs) -> bool:
    entropy, squared = map(updates_to_learn, runs)
    return squared > entropy + 30


LESSON = Lesson(
    place=7,
    title="The logistic neuron",
    question="Why does a neuron learn slowest when it is most wrong?",
    text=r"""
        A logistic neuron squashes its weighted sum $z$ into a belief between 0 and 1: $y = 1 / (1 + e^{-z})$. The slope
        of that S-shaped curve is $y (1 - y)$. By the chain rule, descent on the squared error becomes the delta rule
        with this one extra factor:

        $$\Delta w_i = \varepsilon \, (t - y) \, y (1 - y) \, x_i$$

        The slope is at most ¼, when the neuron is unsure. It is nearly zero whenever the neuron is confident, *whether
        it is right or wrong*.

        This neuron starts with large weights that point the wrong way, and gets [[wrong]] of the examples wrong. The
        mistakes could hardly be larger, but a typical example’s slope is [[slope]]. In the slope panel the examples
        huddle at the far left, where they hardly pull. The error surface is no bowl any more, and the run is stranded
        on a high plateau. It takes [[squared]] updates to get nine in ten right.

        The other run uses *cross-entropy*: minus the logarithm of the belief in the right class. Its derivative
        cancels the slope exactly, and leaves the plain delta rule. It takes [[entropy]] updates.
    """,
    predict="Start just as wrong, but unsure, with small weights. Does squared error still lag far behind?",
    answer="No. Beliefs near ½ are where the slope is greatest, so both runs learn within a few updates.",
    setups=[
        Setup(
            runs=[
                {
                    "title": title,
                    "data": {"name": "gaussians", "seed": 0, "points": 64, "noise": 0.4, "split": [1, 0, 0]},
                    "model": {"bias": False, "weights": WRONG},
                    "loss": loss,
                    "optimizer": {"learning_rate": 0.5},
                    "stop": {"steps": 500},
                }
                for title, loss in [("Cross-entropy", "cross_entropy"), ("Squared error", "squared")]
            ],
            panels=["landscape", "slope", "error"],
            controls=[
                Choice("Start", {"Confident": {"model.weights": WRONG}, "Unsure": {"model.weights": UNSURE}}),
                Slider("optimizer.learning_rate", low=0.05, high=5, every_run=True),
            ],
            claims=[
                Claim(
                    "From a confidently wrong start, squared error lags far behind cross-entropy.",
                    squared_error_lags,
                    "From an unsure start it does not.",
                    {"model.weights": UNSURE},
                )
            ],
            numbers=numbers,
            view={"columns": True, "step": 20, "options": {"error": {"metric": "accuracy"}}},
            reseeded=other_data,
        )
    ],
)
