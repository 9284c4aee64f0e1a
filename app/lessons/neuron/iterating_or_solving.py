"""Least squares in one step, beside gradient descent."""

import numpy as np

from app.lessons.lesson import Choice, Claim, Lesson, Runs, Setup, Slider, last
from app.lessons.neuron import other_data, updates_to_arrive

SHARED = {
    "data": {"name": "linear", "seed": 0, "points": 40},
    "model": {"bias": False, "init_scale": 3},
    "stop": {"steps": 100},
}


def numbers(runs: Runs) -> dict[str, float]:
    solved, iterated = runs
    return {
        "examples": len(solved.network.data.training.inputs),
        "lowest": solved.log.metrics["train_loss"][1],
        "updates": updates_to_arrive(iterated),
        "end": last(iterated),
    }


def one_step_reaches_the_end_of_descent(runs: Runs) -> object:
    solved, iterated = runs
    return np.allclose(solved.weights_at(1), iterated.snapshots[-1], atol=0.01) and updates_to_arrive(iterated) > 5


LESSON = Lesson(
    place=2,
    title="Iterating or solving",
    question="Why iterate, if a formula has the answer?",
    text=r"""
        A linear neuron does not have to learn by trial. At the best weights the error has no slope in any direction,
        and that gives one linear equation for each weight. With the [[examples]] examples as the rows of $X$ and
        their targets in $\mathbf{t}$, the solution is

        $$\mathbf{w} = (X^T X)^{-1} X^T \mathbf{t}$$

        The run called *Solving* does this, as one step of Newton’s method. It jumps straight to the centre of the
        contours, where the error is [[lowest]].

        *Iterating* uses the delta rule, averaged over the examples. It feels only the slope under its feet, and needs
        [[updates]] updates to go 99% of the way. It ends at the same place, with an error of [[end]].

        So why iterate? One reason is cost. For $n$ weights, solving takes about $n^3$ operations, while the delta rule
        takes about $n$ for each example. With a million weights, only the second is possible.

        The deeper reason is that the formula needs the output to be linear in the weights. Following the slope needs
        only a slope, so it will still work when we bend the output and stack neurons into networks.
    """,
    predict="Bend the output with tanh. Is one step still enough?",
    answer="""
        No. The step is aimed at the bottom of a perfect bowl, and the surface is no longer one. Newton’s method now
        has to iterate too.
    """,
    setups=[
        Setup(
            runs=[
                {"title": "Solving", **SHARED, "optimizer": {"name": "newton", "damping": 0}},
                {"title": "Iterating", **SHARED, "optimizer": {"learning_rate": 0.3}},
            ],
            panels=["surface", "landscape", "error"],  # The first suits a linear output, and the second tanh.
            controls=[
                Choice("Output", {name: {"model.output": name} for name in ("linear", "tanh")}, every_run=True),
                Slider("optimizer.learning_rate", low=0.01, high=1),
            ],
            claims=[
                Claim(
                    "One step of solving reaches the weights at which many steps of descent end.",
                    one_step_reaches_the_end_of_descent,
                    "With a tanh output it does not.",
                    {"model.output": "tanh"},
                )
            ],
            numbers=numbers,
            view={"step": 6},
            reseeded=other_data,
        )
    ],
)
