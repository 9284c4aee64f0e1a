"""Each example is a line in weight space, and the weights that suit them all are a convex cone."""

import numpy as np

from app.lessons.lesson import Claim, Lesson, Runs, Setup, Slider
from app.lessons.neuron import other_data
from app.lessons.perceptrons import examples_of

STARTS = {"From the right": [1.5, -2.5], "From the left": [-1.5, -2]}


def numbers(runs: Runs) -> dict[str, float]:
    run = runs[-1]
    signed = examples_of(run).signed
    turns = np.angle((signed @ [1, 1j]) / (run.snapshots[-1] @ [1, 1j]), deg=True)
    return {
        "examples": len(signed),
        "wrong": run.log.metrics["mistakes"][0],
        "updates": run.last_step,
        "angle": round(180 - np.ptp(turns)),
    }


def mixtures_of_solutions_are_solutions(runs: Runs) -> object:
    shares = np.array([[1, 0], [0, 1], [0.5, 0.5], [0.01, 0.03], [70, 20]])
    mixtures = shares @ [run.snapshots[-1] for run in runs]
    return np.all(examples_of(runs[0]).signed @ mixtures.T > 0)


LESSON = Lesson(
    place=1,
    title="Weight space",
    question="Where are the weights that get every example right?",
    text=r"""
        A perceptron answers +1 if $\mathbf{w} \cdot \mathbf{x}$ is positive, and −1 if it is negative. In *data space*,
        the examples are points and the weights draw a line between the classes.

        Now swap their roles. In *weight space*, a whole setting of the weights is one point, and each example draws a
        line through the origin. An example with target $t$ is right on the side where

        $$t \, (\mathbf{w} \cdot \mathbf{x}) > 0$$

        To get all [[examples]] examples right, the weights must be on the good side of every line. What remains is the
        violet wedge, here [[angle]]° wide. It is called the *feasible cone*. Scale a solution up or down, and it stays
        inside. So does the average of two solutions: the cone is *convex*, one piece without dents.

        Learning is a walk into this cone. Whenever an example is wrong, the perceptron adds $t \, \mathbf{x}$ to its
        weights. That is a step at a right angle to the example’s line, towards its good side. The run on the left
        begins with [[wrong]] mistakes and arrives after [[updates]] updates. The other finds a different solution:
        each stops wherever it first lands in the cone. The next lesson explains the two named points.
    """,
    predict="Add more examples. Can the cone ever get wider?",
    answer="""
        No. A new line cuts a piece off, or misses the cone. Add noise as well, and soon nothing is left: no weights
        suit all the examples.
    """,
    setups=[
        Setup(
            runs=[
                {
                    "kind": "perceptron",
                    "title": title,
                    "data": {"name": "separable", "seed": 25, "points": 6, "margin": 0.25},
                    "model": {"bias": False, "weights": start},
                    "stop": {"steps": 200},
                }
                for title, start in STARTS.items()
            ],
            panels=["cone", "boundary"],
            controls=[Slider("data.points", low=2, high=40, step=1), Slider("data.noise")],
            claims=[
                Claim(
                    "Both runs end in the cone, and every positive mixture of their weights lies in it too.",
                    mixtures_of_solutions_are_solutions,
                    "Many noisy examples leave no cone.",
                    {"data.points": 40, "data.noise": 1},
                )
            ],
            numbers=numbers,
            view={"columns": True, "step": 2},
            reseeded=other_data,
        )
    ],
)
