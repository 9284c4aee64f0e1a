"""A margin loss can be satisfied, and then learning stops. Cross-entropy never is."""

import numpy as np

from app.lessons.classification import tagger
from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup, Slider, last
from engine.recording import Recording

HINGE, CROSS_ENTROPY = {"loss": "hinge"}, {"loss": "cross_entropy"}
MARGIN, SOFTMAX = {"loss": "max_margin"}, {"loss": "softmax"}

POINTS: Json = {
    "title": "Two scores",
    "data": {"name": "gaussians", "points": 30, "split": [1, 0, 0]},
    "loss": "hinge",
    "optimizer": {"learning_rate": 0.05},
    "batch_size": "full",
    "stop": {"steps": 300},
}


def satisfied_at(run: Recording) -> int:
    return int(run.log.steps[np.argmax(run.log.metrics["train_loss"] == 0)])


def weights_come_to_rest(runs: Runs) -> bool:
    [run] = runs
    return last(run) == 0 and np.array_equal(run.weights_at(run.last_step - 1), run.weights_at(run.last_step))


def window_numbers(runs: Runs) -> dict[str, float | str]:
    [run] = runs
    return {"ranked": satisfied_at(run), "f1": f"{last(run, 'validation_f1'):.0%}"}


LESSON = Lesson(
    place=3,
    title="Max-margin",
    question="When is an answer right enough?",
    text=r"""
        Cross-entropy always wants a little more certainty. A *margin* loss asks only that the right answer wins by a
        safe distance. With a score $s$ for each of two classes, it is the *hinge*:

        $$E = \max(0,\; 1 - s_{\text{right}} + s_{\text{wrong}})$$

        A point beyond the margin costs nothing and has no gradient. Only the close calls move the boundary. After
        [[satisfied]] updates none is left: the error is exactly zero, and the weights stand still. Add weight decay,
        and the smallest weights that do this win. They leave the widest gap between the classes, hence *max*-margin.

        The same idea ranks words, in the second tab. A *true* window has a name or a device in its centre, and a
        *corrupt* one has not. The true one should score higher by 1:

        $$E = \max(0,\; 1 - s + s_{\text{corrupt}})$$

        Every training pair has its margin by update [[ranked]]. No probabilities were needed, and the tags of held-out
        words reach an F1 score of [[f1]].
    """,
    predict="In the first tab, switch to cross-entropy. Once every point is on the right side, do the weights stop?",
    answer="""
        Never. Larger weights always buy a little more certainty, so they keep growing, and the error never reaches
        zero.
    """,
    setups=[
        Setup(
            title="Points",
            runs=[POINTS],
            panels=["weights", "decision", "error"],
            controls=[
                Choice("Loss", {"Hinge": HINGE, "Cross-entropy": CROSS_ENTROPY}),
                Slider("penalty.l2", "Weight decay", 0.001, 1),
            ],
            claims=[
                Claim(
                    "The hinge loss reaches exactly zero, and the weights stop.",
                    weights_come_to_rest,
                    "Under cross-entropy they keep moving.",
                    CROSS_ENTROPY,
                )
            ],
            numbers=lambda runs: {"satisfied": satisfied_at(runs[0])},
        ),
        Setup(
            title="Words",
            runs=[{**tagger("Word windows", 100, 0.03, 150, hidden=16), **MARGIN}],
            panels=["error", "one-window"],
            controls=[Choice("Loss", {"Max-margin": MARGIN, "Cross-entropy": SOFTMAX})],
            claims=[
                Claim(
                    "Every true window comes to beat its corrupt one by the margin, so the loss is exactly zero.",
                    lambda runs: last(runs[0]) == 0,
                    "The softmax's loss stays above zero.",
                    SOFTMAX,
                )
            ],
            numbers=window_numbers,
        ),
    ],
)
