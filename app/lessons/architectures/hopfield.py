"""A Hopfield net rolls downhill from a damaged pattern to the stored one, unless it holds too many."""

import numpy as np

from app.lessons.lesson import Claim, Lesson, Runs, Setup, Slider, last
from engine.hopfield.capacity import endless_net

UNITS = 100


def numbers(runs: Runs) -> dict[str, float]:
    [run] = runs
    wrong = np.round(UNITS * (1 - run.log.metrics["overlap"]) / 2)
    return {
        "damaged": wrong[0],
        "left": wrong[-1],
        "before": run.log.metrics["train_loss"][0],
        "after": last(run),
        "load": endless_net()[0][-1],
    }


def rolls_down_to_the_memory(runs: Runs) -> object:
    [run] = runs
    return all(np.diff(run.log.metrics["train_loss"]) <= 0) and last(run, "overlap") == 1


LESSON = Lesson(
    place=2,
    title="Hopfield memories",
    question="How can a damaged picture find its original?",
    text=r"""
        A Hopfield net has a unit for each pixel, with a state $s_i = \pm 1$, and a symmetric weight between every two.
        Each state of the whole net has an *energy*:

        $$E = -\frac{1}{2} \sum_{i,j} w_{ij} \, s_i s_j$$

        To store a pattern, add $s_i s_j$ to each weight. Pixels that agree in it now pull each other into agreement,
        which digs a valley in the energy at that pattern. This net holds a heart and four random patterns.

        To recall, visit one unit at a time, and give it the sign of its input $\sum_j w_{ij} s_j$. A flip always lowers
        the energy, so the net must come to rest.

        The cue is the heart with [[damaged]] pixels flipped. Press Play: the energy falls from [[before]] to [[after]],
        and [[left]] pixels stay wrong. The memory was found by its content, with no address.

        But all patterns share the same weights, and disturb each other. A large net holds only about [[load]] random
        patterns for each unit.
    """,
    predict="Store 40 random patterns in these 100 units. Does the energy still fall? Does the heart return?",
    answer="""
        The energy falls as ever, but into a valley that nobody stored. Overload does not just lose the new memories: it
        ruins the old.
    """,
    setups=[
        Setup(
            runs=[
                {
                    "kind": "hopfield",
                    "title": "Recall",
                    "patterns": ["heart"],
                    "random_patterns": 4,
                    "cue": {"noise": 0.2},
                }
            ],
            panels=["recall", "energy", "capacity"],
            controls=[
                Slider("random_patterns", "Random patterns", 0, 50, 1),
                Slider("cue.noise", "Share flipped", 0, 0.5, 0.01),
            ],
            claims=[
                Claim(
                    "The energy never rises, and the net ends exactly at the stored heart.",
                    rolls_down_to_the_memory,
                    "With 40 more patterns stored, it ends elsewhere.",
                    {"random_patterns": 40},
                )
            ],
            numbers=numbers,
            view={"columns": True, "step": 0},
        )
    ],
)
