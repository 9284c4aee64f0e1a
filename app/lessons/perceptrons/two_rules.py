"""The perceptron's rule beside the delta rule, on examples that are too right."""

from app.lessons.lesson import Choice, Claim, Lesson, Runs, Setup, last
from app.lessons.perceptrons import converges, other_order

NEAR = [[side * across, up] for across in (0.25, 1.0) for up in (-1.5, -0.5, 0.5, 1.5) for side in (-1, 1)]
CLASSES = [-1, 1] * 8 + [1] * 6
MISLABELLED = [*CLASSES[:10], 1, *CLASSES[11:]]


def points(distance: float) -> list[list[float]]:
    """Two blocks with a gap between them, and six more of the right-hand class."""
    return NEAR + [[distance + across, up] for across in (0, 0.5) for up in (-1, 0, 1)]


FAR, CLOSE = points(6), points(1.25)
DATA = {"task": "classification", "x": FAR, "y": CLASSES}
CONTROLS = [
    Choice("Easy six", {"far away": {"data.x": FAR}, "close": {"data.x": CLOSE}}),
    Choice("Labels", {"all right": {"data.y": CLASSES}, "one wrong": {"data.y": MISLABELLED}}),
]


def delta_numbers(runs: Runs) -> dict[str, float]:
    [run] = runs
    return {
        "wrong": round(len(CLASSES) * (1 - last(run, "train_accuracy"))),
        "examples": len(CLASSES),
    }


LESSON = Lesson(
    place=3,
    title="Two rules",
    question="How does the perceptron’s rule differ from the delta rule?",
    text=r"""
        With targets of ±1, both rules can be written in one way:

        $$\Delta \mathbf{w} = \varepsilon \, (t - y) \, \mathbf{x}$$

        They differ only in $y$. For the perceptron it is the *sign* of $\mathbf{w} \cdot \mathbf{x}$, so $t - y$ is
        zero for any example on the right side, however near or far. For the delta rule it is
        $\mathbf{w} \cdot \mathbf{x}$ itself, so every example pulls until its output is exactly its target.

        Here are [[examples]] examples, with a clear gap between the classes. Six lie far out on their own side, and
        should be the easiest of all. The perceptron finds the gap in [[updates]] updates, and stops.

        Now open the other tab. To the delta rule, an output far above the target is a large error, even though its
        sign is right. It flattens and shifts its outputs to please the far examples, and that drags the boundary out
        of the gap. Its squared error keeps falling, yet it ends with [[wrong]] examples in the wrong class.

        Each rule keeps its own promise. The perceptron finds a perfect boundary if there is one. The delta rule, at a
        small rate, nears the least squared error whether there is or not.
    """,
    predict="Make one label wrong, in each tab. Which rule still settles?",
    answer="""
        Only the delta rule. No line suits all the examples now, so the perceptron’s boundary jumps to and fro without
        end.
    """,
    setups=[
        Setup(
            title="Perceptron",
            runs=[{"kind": "perceptron", "title": "Perceptron", "data": DATA, "stop": {"steps": 100}}],
            panels=["boundary", "tally"],
            controls=CONTROLS,
            claims=[
                Claim(
                    "The perceptron gets every example right, and stops.",
                    converges,
                    "With one wrong label it never does.",
                    {"data.y": MISLABELLED},
                )
            ],
            numbers=lambda runs: {"updates": runs[0].last_step},
            reseeded=other_order,
        ),
        Setup(
            title="Delta rule",
            runs=[
                {
                    "title": "Delta rule",
                    "data": DATA,
                    "model": {"output": "linear", "init": "zeros"},
                    "optimizer": {"learning_rate": 0.002},
                    "batch_size": 1,
                    "stop": {"steps": 2000},
                }
            ],
            panels=["decision", "error"],
            controls=CONTROLS,
            claims=[
                Claim(
                    "The delta rule ends with mistakes, although a line separates the classes.",
                    lambda runs: last(runs[0], "train_accuracy") < 1,
                    "With the easy examples close by, it makes none.",
                    {"data.x": CLOSE},
                )
            ],
            numbers=delta_numbers,
            view={"options": {"decision": {"look": "hard"}}},
        ),
    ],
)
