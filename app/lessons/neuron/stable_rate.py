"""Descent on a bowl converges below the rate 2/λmax, and diverges above it."""

import numpy as np

from app.lessons.lesson import Claim, Lesson, Runs, Setup, Slider, last
from app.lessons.neuron import distances, hessian

RATES = {"Calm": 0.5, "Just below": 1.08, "Just above": 1.18}


def limit(runs: Runs) -> float:
    return float(2 / np.linalg.eigvalsh(hessian(runs[0]))[-1])


def numbers(runs: Runs) -> dict[str, float]:
    calm, below, above = runs
    return {
        "steepest": 2 / limit(runs),
        "limit": limit(runs),
        "calm": calm.descent.rate_at(0),
        "below": below.descent.rate_at(0),
        "above": above.descent.rate_at(0),
        "start": above.log.metrics["train_loss"][0],
        "settled": last(below),
        "exploded": last(above),
    }


def only_the_largest_rate_diverges(runs: Runs) -> object:
    calm, below, above = map(distances, runs)
    return (
        max(calm[-1], below[-1]) < 0.1
        and above[-1] > 1.5 * above[-11]
        and RATES["Just below"] < limit(runs) < RATES["Just above"]
    )


LESSON = Lesson(
    place=6,
    title="The largest stable rate",
    question="How large can the learning rate be?",
    text=r"""
        On a parabola with curvature $\lambda$, the slope at a distance $d$ from the bottom is $\lambda d$. An update
        subtracts $\varepsilon$ times that slope:

        $$d \leftarrow (1 - \varepsilon \lambda) \, d$$

        So every update multiplies the distance by the same factor. While $\varepsilon \lambda$ is below 1, the weights
        slide down one side. At exactly 1 they land on the bottom. Between 1 and 2 they overshoot, but come down lower
        on the far side. Beyond 2 they land *higher* than they started, where the slope is steeper still.

        A bowl has one such parabola along each axis of its ellipses, and all share one rate. The steepest breaks
        first, so batch descent is stable only if $\varepsilon < 2 / \lambda_{\max}$.

        Here the steepest curvature is [[steepest]], which puts the limit at [[limit]]. The slider marks it in red. At
        a rate of [[calm]] the path is smooth. At [[below]] it bounces from wall to wall, but the error falls from
        [[start]] to [[settled]]. At [[above]], only a little more, the bounces grow and the error climbs to
        [[exploded]]. Press Play to see them part.
    """,
    predict="Double the scale of the input x₁. Does the calm run survive?",
    answer="""
        No. Curvature grows with the square of an input’s size, so the limit falls below even its rate. A safe rate
        belongs to the data.
    """,
    setups=[
        Setup(
            runs=[
                {
                    "title": title,
                    "data": {"name": "linear", "seed": 0, "points": 40},
                    "model": {"bias": False, "weights": [-1, 0.5]},
                    "optimizer": {"learning_rate": rate},
                    "stop": {"steps": 24},
                }
                for title, rate in RATES.items()
            ],
            panels=["surface", "step", "error"],
            controls=[
                Slider("optimizer.learning_rate", low=0.05, high=3),
                Slider("data.spread", low=0.5, high=2.5, step=0.05),
            ],
            claims=[
                Claim(
                    "From any start, the rates below 2/λmax converge and the one above it diverges.",
                    only_the_largest_rate_diverges,
                    "With smaller inputs the limit rises, and the same rate converges.",
                    {"data.spread": 0.5},
                ),
                Claim(
                    "The calm rate converges.",
                    lambda runs: distances(runs[0])[-1] < 0.1,
                    "With x₁ twice as large it does not.",
                    {"data.spread": 2},
                ),
            ],
            numbers=numbers,
            view={"columns": True, "step": 12},
            reseeded=lambda seed: {"seed": seed, "model.weights": None},
        )
    ],
)
