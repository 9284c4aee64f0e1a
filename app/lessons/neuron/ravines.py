"""Correlated or unequal inputs stretch the bowl, and rescaling makes it round again."""

import numpy as np

from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup, Slider
from app.lessons.neuron import hessian, other_data, updates_to_arrive

RESCALING = Choice(
    "Inputs",
    {
        "as given": {"data.scale": "none"},
        "standardized": {"data.scale": "standardize"},
        "whitened": {"data.scale": "whiten"},
    },
)


def descent_on(**knobs: float) -> Json:
    return {
        "title": "Batch descent",
        "data": {"name": "linear", "seed": 0, "points": 100, **knobs},
        "model": {"bias": False, "weights": [-2, 2]},
        "optimizer": {"learning_rate": "auto"},
        "stop": {"steps": 250},
    }


def measures(runs: Runs, name: str) -> dict[str, float]:
    [run] = runs
    return {f"{name}_ratio": round(np.linalg.cond(hessian(run))), f"{name}_updates": updates_to_arrive(run)}


def is_slow(runs: Runs) -> bool:
    return updates_to_arrive(runs[0]) > 40


LESSON = Lesson(
    place=5,
    title="Ravines",
    question="Why is going straight downhill so slow?",
    text=r"""
        Suppose that you nearly always take as much ketchup as chips. The bills soon tell you what the two cost
        together, but hardly what each costs alone. In weight space, one direction changes the error a lot and another
        barely at all. The bowl has become a *ravine*.

        From the walls, downhill points across the ravine, while the bottom lies far along it. Their steep curvature,
        $\lambda_{\max}$, forces a small learning rate. Here it is $1 / \lambda_{\max}$. Along the floor, each update
        then covers only the share

        $$\lambda_{\min} / \lambda_{\max}$$

        of the distance that is left. With these correlated inputs the walls curve [[correlated_ratio]] times as sharply
        as the floor, and going 99% of the way takes [[correlated_updates]] updates.

        Inputs of unequal size dig a ravine too, as when they are measured in different units. In the second tab the
        ratio is [[unequal_ratio]], and the trip takes [[unequal_updates]] updates.

        The cure is to change the inputs. *Standardizing* gives each a mean of 0 and a spread of 1. *Whitening* also
        removes their correlation. In a round bowl, downhill points at the bottom.
    """,
    predict="Standardize the inputs, in each tab. Does that cure both ravines?",
    answer="""
        Only the second. Correlated inputs stay correlated at any scale, so their ravine needs whitening. After that,
        one update is enough.
    """,
    setups=[
        Setup(
            title="Correlated inputs",
            runs=[descent_on(correlation=0.94)],
            panels=["surface", "sections", "weights"],
            controls=[RESCALING, Slider("data.correlation")],
            claims=[
                Claim(
                    "On correlated inputs descent is slow, even once they are standardized.",
                    is_slow,
                    "Whitened, they are learned quickly.",
                    {"data.scale": "whiten"},
                )
            ],
            numbers=lambda runs: measures(runs, "correlated"),
            view={"columns": True, "step": 10},
            reseeded=lambda seed: {**other_data(seed), "data.scale": "standardize"},
        ),
        Setup(
            title="Unequal scales",
            runs=[descent_on(correlation=0, spread=5)],
            panels=["surface", "sections", "weights"],
            controls=[RESCALING, Slider("data.spread")],
            claims=[
                Claim(
                    "On inputs of unequal size descent is slow.",
                    is_slow,
                    "Standardized, they are learned quickly.",
                    {"data.scale": "standardize"},
                )
            ],
            numbers=lambda runs: measures(runs, "unequal"),
            view={"columns": True, "step": 10},
            reseeded=other_data,
        ),
    ],
)
