"""Full-batch descent climbs to the sharpest surface that its rate can bear, and stays there."""

import numpy as np

from app.lessons.lesson import Claim, Lesson, Runs, Setup, Slider, last
from engine.views.history import sharpness_history


def numbers(runs: Runs) -> dict[str, float]:
    [run] = runs
    history, errors = sharpness_history(run), run.log.metrics["train_loss"]
    sharpness = history["sharpness"]
    return {
        "limit": history["limit"][0],
        "start": sharpness[0],
        "late": np.median(sharpness[len(sharpness) // 2 :]),
        "rises": round(100 * np.mean(np.diff(errors) > 0)),
        "first": errors[0],
        "end": last(run),
    }


def climbs_to_the_limit_and_stays(runs: Runs) -> bool:
    found = numbers(runs)
    at_the_edge = found["start"] < 0.6 * found["limit"] and abs(found["late"] / found["limit"] - 1) < 0.1
    return at_the_edge and found["end"] < found["first"] / 3


LESSON = Lesson(
    place=5,
    title="The edge of stability",
    question="What if the surface gets too sharp for the rate?",
    text=r"""
        In a bowl, gradient descent is stable only while the largest curvature $\lambda$, the *sharpness*, stays under
        a limit that the rate sets:

        $$\lambda < \frac{2}{\varepsilon}$$

        A linear neuron has one sharpness everywhere, and past the limit it blows up. A network’s sharpness changes as
        it learns. This one starts at [[start]], well under its limit of [[limit]]. As it fits the wave, the sharpness
        climbs, until it meets the dashed line.

        You would expect the run to explode there. It does begin to: the weights swing across the ravine, and the error
        jumps. But those swings carry it to flatter ground, where it calms down and the climb resumes. So the sharpness
        hovers at the limit. Over the second half of the run its median is [[late]]. This is the *edge of stability*.

        There is no noise here, since every update uses all the examples. Even so, [[rises]]% of the updates raise the
        error, while over the whole run it falls from [[first]] to [[end]].

        We usually say that the curvature decides which rate you may use. In a network it also works the other way
        round: the rate decides how sharp a place you end up in.
    """,
    predict="Lower the rate to 0.02, which lifts the limit to 100. Does the sharpness follow it up?",
    answer="""
        Not in this many updates. The sharpness stays far below the limit, and the error falls smoothly, but much more
        slowly. Between rates of 0.3 and 0.5, though, the sharpness ends near whatever limit you set.
    """,
    setups=[
        Setup(
            runs=[
                {
                    "title": "Full batch",
                    "data": {"name": "wave", "points": 60, "scale": "standardize"},
                    "model": {"hidden": [8, 8], "init_scale": 0.7},
                    "optimizer": {"learning_rate": 0.3},
                    "batch_size": "full",
                    "stop": {"steps": 1500},
                }
            ],
            panels=["sharpness", "error", "fit"],
            controls=[Slider("optimizer.learning_rate", low=0.02, high=0.5)],
            claims=[
                Claim(
                    "The sharpness climbs to 2/rate and stays there, while the error falls.",
                    climbs_to_the_limit_and_stays,
                    "At a small rate it stays far below.",
                    {"optimizer.learning_rate": 0.02},
                )
            ],
            numbers=numbers,
        )
    ],
)
