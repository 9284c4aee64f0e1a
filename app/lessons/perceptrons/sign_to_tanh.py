"""Hidden threshold units get no gradient, and smooth ones do."""

import numpy as np

from app.lessons.lesson import Claim, Lesson, Runs, Setup, Slider, last
from engine.recording import Recording

UNITS = 6


def hidden_movement(run: Recording) -> float:
    """The first layer's weights and biases come first: three numbers for each unit."""
    return float(np.linalg.norm((run.snapshots[-1] - run.snapshots[0])[: 3 * UNITS]))


def numbers(runs: Runs) -> dict[str, float | str]:
    smooth, sharp = runs
    return {
        "units": UNITS,
        "sign_moved": hidden_movement(sharp),
        "tanh_moved": hidden_movement(smooth),
        "sign_right": f"{last(sharp, 'train_accuracy'):.0%}",
        "tanh_right": f"{last(smooth, 'train_accuracy'):.0%}",
    }


def only_smooth_units_learn(runs: Runs) -> bool:
    smooth, sharp = runs
    is_ahead = last(smooth, "train_accuracy") > max(0.95, last(sharp, "train_accuracy") + 0.15)
    return hidden_movement(sharp) == 0 and is_ahead


LESSON = Lesson(
    place=6,
    title="From sign to tanh",
    question="How can a hidden unit find out which way to move?",
    text=r"""
        Nobody gives a hidden unit a target. But we can ask whether a small change in one of its weights would lower
        the error, and make the changes that do.

        With threshold units the answer is useless. A small change moves the unit’s line a little, no example crosses
        it, and the error stays exactly as it was. The loss surface, shown over one hidden unit’s two weights, is a
        staircase: flat terraces, with cliffs between them.

        This network has [[units]] hidden sign units, and must tell a disc from the ring around it. In the whole run
        their weights move by [[sign_moved]]. Only the output learns, from the lines through the centre that it was
        dealt, and it gets [[sign_right]] right.

        The cure is to round off the step. Far from zero, $\tanh z$ is almost the sign of $z$. In between it has a
        slope:

        $$\frac{d}{dz} \tanh z = 1 - \tanh^2 z$$

        Now every small change shows in the error. Select the tanh run, which starts from the same weights. The stairs
        have become a hillside. Its hidden weights move by [[tanh_moved]], its lines close in around the disc, and it
        gets [[tanh_right]] right.
    """,
    predict="Turn the rate right up. Do the sign units start to move?",
    answer="No. Their slope is exactly zero, and any rate times zero is zero. Only the output’s weights move faster.",
    setups=[
        Setup(
            runs=[
                {
                    "title": f"{activation} units",
                    "data": {"name": "circle", "points": 60, "split": [1, 0, 0]},
                    "model": {"hidden": [UNITS], "activation": activation},
                    "optimizer": {"learning_rate": 0.5},
                    "batch_size": "full",
                    "stop": {"steps": 400},
                }
                for activation in ("tanh", "sign")
            ],
            panels=["landscape", "decision", "error"],
            controls=[Slider("optimizer.learning_rate", low=0.01, high=3, every_run=True)],
            claims=[
                Claim(
                    "Hidden sign units never move, and tanh units from the same start learn the task.",
                    only_smooth_units_learn,
                    "If both runs have tanh units, both learn.",
                    {"model.activation": "tanh"},
                )
            ],
            numbers=numbers,
            view={"columns": True, "options": {"landscape": {"plane": "weights"}}},
        )
    ],
)
