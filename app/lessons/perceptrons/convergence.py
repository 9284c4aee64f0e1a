"""Every mistake takes the weights nearer to a generously feasible vector, so the mistakes must end."""

import numpy as np

from app.lessons.lesson import Claim, Lesson, Runs, Setup, Slider
from app.lessons.neuron import other_data
from app.lessons.perceptrons import converges, examples_of
from engine.perceptron.geometry import Separation


def numbers(runs: Runs) -> dict[str, float]:
    [run] = runs
    found = examples_of(run).geometry
    assert isinstance(found, Separation)
    squares = np.sum((run.snapshots - found.generous) ** 2, axis=1)
    return {
        "first": squares[0],
        "final": squares[-1],
        "rises": int(np.sum(np.diff(run.log.metrics["mistakes"]) > 0)),
        "updates": run.last_step,
        "bound": int(found.bound(run.weights_at(0))),
    }


def every_update_gains_its_own_length(runs: Runs) -> object:
    [run] = runs
    found = examples_of(run).geometry
    if not isinstance(found, Separation):
        return False
    gains = -np.diff(np.sum((run.snapshots - found.generous) ** 2, axis=1))
    return np.all(gains >= np.sum(np.diff(run.snapshots, axis=0) ** 2, axis=1) - 1e-9)


def stops_within_the_bound(runs: Runs) -> bool:
    [run] = runs
    found = examples_of(run).geometry
    return converges(runs) and isinstance(found, Separation) and run.last_step <= found.bound(run.weights_at(0))


NOISY = {"data.points": 40, "data.noise": 0.5}

LESSON = Lesson(
    place=2,
    title="Why the perceptron converges",
    question="If each correction can spoil other examples, why does learning ever end?",
    text=r"""
        The number of mistakes is no guide: in this run it goes *up* at [[rises]] of the updates. Something else must
        improve every time.

        Try the distance to a solution. That nearly works, but a solution close to an example’s line can be jumped
        over. So choose a *generously feasible* one, $\mathbf{w}^*$, which clears every line by at least the length of
        that example. If any solution exists, scaling it up gives a generous one.

        An update is a step of just that length, from the wrong side of the line. It cannot overshoot, and the squared
        distance $d^2$ to $\mathbf{w}^*$ must fall:

        $$d_{\text{new}}^2 \le d^2 - \|\mathbf{x}\|^2$$

        Watch it in the proof panel, going from [[first]] to [[final]]. A distance cannot fall below zero, so the
        updates must run out. And they stop only when nothing is wrong.

        A similar argument counts them. Let $R$ be the longest input, and the *margin* $\gamma$ the most room that a
        boundary can leave on both sides. From zero weights there are at most $(R / \gamma)^2$ updates. Here that
        promises [[bound]] or fewer, and the run takes [[updates]].
    """,
    predict="Add noise until the classes overlap. Does the perceptron settle on a good compromise?",
    answer="""
        No. The proof needs a solution to exist. Without one, some example is always wrong, and the weights jump about
        for ever.
    """,
    setups=[
        Setup(
            runs=[
                {
                    "kind": "perceptron",
                    "title": "Perceptron",
                    "data": {"name": "separable", "seed": 3, "points": 14, "margin": 0.2},
                    "model": {"bias": False},
                    "stop": {"steps": 300},
                }
            ],
            panels=["cone", "proof", "tally"],
            controls=[Slider("data.margin"), Slider("data.noise")],
            claims=[
                Claim(
                    "Each update lowers the squared distance to the generous vector by at least ‖x‖².",
                    every_update_gains_its_own_length,
                    "Where the classes overlap, there is no such vector.",
                    NOISY,
                ),
                Claim(
                    "The rule stops within (R/γ)² updates.",
                    stops_within_the_bound,
                    "Where the classes overlap, it does not stop.",
                    NOISY,
                ),
            ],
            numbers=numbers,
            view={"columns": True, "step": 4},
            reseeded=other_data,
        )
    ],
)
