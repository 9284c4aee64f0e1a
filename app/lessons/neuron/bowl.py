"""A linear neuron's error surface: parabolas one way, and ellipses the other."""

import numpy as np

from app.lessons.lesson import Claim, Lesson, Runs, Setup, Slider
from app.lessons.neuron import hessian, least_squares, other_data


def numbers(runs: Runs) -> dict[str, float]:
    [run] = runs
    gentle, steep = np.linalg.eigvalsh(hessian(run))
    w1, w2 = least_squares(run)
    [lowest] = run.descent.objective_at(0).values(np.array([[w1, w2]]))
    return {"gentle": gentle, "steep": steep, "long": np.sqrt(steep / gentle), "w1": w1, "w2": w2, "lowest": lowest}


def cuts_are_parabolas_set_by_the_inputs(runs: Runs) -> object:
    """Along a parabola, the second differences are its curvature everywhere."""
    [run] = runs
    directions = [np.array([np.cos(angle), np.sin(angle)]) for angle in range(6)]
    cuts = [run.descent.objective_at(0).values(run.weights_at(0) + np.outer(range(-3, 4), u)) for u in directions]
    return np.allclose(np.diff(cuts, 2), [[u @ hessian(run) @ u] for u in directions])


LESSON = Lesson(
    place=3,
    title="The bowl",
    question="What shape is a linear neuron’s error?",
    text=r"""
        Give each weight a horizontal axis, and let the height be the error that those weights make on all $N$
        examples:

        $$E = \frac{1}{2N} \sum_n (t_n - \mathbf{w} \cdot \mathbf{x}_n)^2$$

        Each term is the square of something linear in the weights, so the sum is a *quadratic bowl*. It has no bumps
        and no false bottoms. Here its lowest point is at the weights [[w1]] and [[w2]], where the error is [[lowest]].

        Cut the bowl with a vertical knife, in any direction, and the edge is a **parabola**. Cut it horizontally and
        you get an **ellipse**: a contour, on which all weights are equally good.

        How sharply a parabola bends is its *curvature*. The cross-sections show the two extremes, which run along the
        axes of the ellipses. The steep one has curvature [[steep]] and the gentle one [[gentle]]. An ellipse is longer
        than it is wide by the square root of their ratio, here [[long]].

        These two curvatures are the eigenvalues of the matrix $H = X^T X / N$, where the rows of $X$ are the inputs.
        Press Play, and watch the dots on the parabolas: the steep one is finished first.
    """,
    predict="Add noise to the targets. Do the ellipses change their shape?",
    answer="""
        No. The bowl shifts and its bottom rises, but $H$ contains no targets. Only the inputs shape it: try their
        correlation.
    """,
    setups=[
        Setup(
            runs=[
                {
                    "title": "Batch descent",
                    "data": {"name": "linear", "seed": 0, "points": 40},
                    "model": {"bias": False, "weights": [-2, 0.5]},
                    "optimizer": {"learning_rate": 0.2},
                    "stop": {"steps": 80},
                }
            ],
            panels=["surface", "bowl", "sections"],
            controls=[Slider("data.noise"), Slider("data.correlation")],
            claims=[
                Claim(
                    "Every vertical cut is a parabola, whose curvature follows from the inputs alone.",
                    cuts_are_parabolas_set_by_the_inputs,
                    "With a tanh output the cuts are not parabolas.",
                    {"model.output": "tanh"},
                )
            ],
            numbers=numbers,
            view={"columns": True, "step": 2},
            reseeded=other_data,
        )
    ],
)
