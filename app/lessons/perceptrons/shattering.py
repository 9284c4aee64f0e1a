"""A perceptron with two inputs shatters three points, but not four."""

from collections.abc import Callable

import numpy as np

from app.lessons.lesson import Changes, Choice, Claim, Json, Lesson, Runs, Setup
from app.lessons.perceptrons import converges, examples_of
from engine.perceptron.geometry import Separation, every_labelling

TRIANGLE, ROW = [[0, 0], [1, 2], [2, 0]], [[0, 0], [1, 1], [2, 2]]
SQUARE, ONE_INSIDE = [[0, 0], [0, 1], [1, 0], [1, 1]], [[0, 0], [1, 2], [1, 0.7], [2, 0]]
PRODUCT = ["x1", "x2", "x1*x2"]


def perceptron(x: list[list[int]], y: list[int]) -> Json:
    return {"kind": "perceptron", "title": "Perceptron", "data": {"x": x, "y": y}, "stop": {"steps": 300}}


def learnable(runs: Runs) -> list[bool]:
    examples = examples_of(runs[0])
    found = every_labelling(examples.with_bias(examples.training.inputs))
    return [isinstance(each, Separation) for each in found.values()]


def counts(runs: Runs, name: str) -> dict[str, float]:
    return {f"{name}_learned": sum(learnable(runs)), f"{name}_all": len(learnable(runs))}


def shaken(x: list[list[int]]) -> Callable[[int], Changes]:
    return lambda seed: {"data.x": (np.random.default_rng(seed).uniform(-0.2, 0.2, np.shape(x)) + x).tolist()}


LESSON = Lesson(
    place=4,
    title="What it cannot learn",
    question="Which labellings are beyond a perceptron?",
    text=r"""
        A perceptron with two inputs and a bias draws one straight line. Give it three points in a triangle. There are
        [[three_all]] ways to sort them into two classes, and it can learn [[three_learned]]: all of them. We say that
        it *shatters* the three points.

        Now open the tab with four. Of [[four_all]] labellings it can learn only [[four_learned]]. The ones that fail
        put opposite corners in the same class, as the function XOR does. To answer +1 for (0, 1) and (1, 0), and −1
        for (0, 0) and (1, 1), it would need

        $$w_1 + b > 0, \quad w_2 + b > 0$$

        $$b < 0, \quad w_1 + w_2 + b < 0$$

        Add up the first row, and $w_1 + w_2 + 2b$ is positive. Add up the second, and the same sum is negative. No
        weights can do that, so no amount of training will help: press Play, and the rule goes round in circles.

        The most points that a model can shatter is its *VC dimension*. For a perceptron with $d$ inputs it is $d + 1$,
        the number of its weights. An extra feature such as $x_1 x_2$ raises it, but someone has to think of that
        feature.
    """,
    predict="Drag the four points. Can they ever be shattered?",
    answer="""
        Not without the extra feature. Either two pairs cross like diagonals, or one point lies among the others, and
        no line can cut it off alone.
    """,
    setups=[
        Setup(
            title="Three points",
            runs=[perceptron(TRIANGLE, [-1, 1, -1])],
            panels=["labellings", "boundary"],
            view={"columns": True},
            controls=[Choice("Points", {"triangle": {"data.x": TRIANGLE}, "in a row": {"data.x": ROW}})],
            claims=[
                Claim(
                    "Every labelling of a triangle can be learned.",
                    lambda runs: all(learnable(runs)) and converges(runs),
                    "Three points in a row are not shattered.",
                    {"data.x": ROW},
                )
            ],
            numbers=lambda runs: counts(runs, "three"),
            reseeded=shaken(TRIANGLE),
        ),
        Setup(
            title="Four points",
            runs=[perceptron(SQUARE, [-1, 1, 1, -1])],
            panels=["labellings", "boundary"],
            controls=[
                Choice("Points", {"square": {"data.x": SQUARE}, "one inside": {"data.x": ONE_INSIDE}}),
                Choice("Features", {"the inputs": {"data.terms": None}, "with x₁x₂": {"data.terms": PRODUCT}}),
            ],
            claims=[
                Claim(
                    "Two labellings of four points cannot be learned, and on XOR the rule does not converge.",
                    lambda runs: learnable(runs).count(False) == 2 and not converges(runs),
                    "With the feature x₁x₂ they can.",
                    {"data.terms": PRODUCT},
                )
            ],
            numbers=lambda runs: counts(runs, "four"),
            view={"columns": True, "step": 2},
            reseeded=shaken(SQUARE),
        ),
    ],
)
