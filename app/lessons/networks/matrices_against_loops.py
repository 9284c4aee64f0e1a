"""The same sums as Python loops and as matrix products. The page times them; the claim is only that they agree."""

from app.lessons.lesson import Choice, Claim, Lesson, Runs, Setup
from engine.views.focus import Focus
from engine.views.timing import both_ways

SHAPES = {"2": [2], "16 + 16": [16, 16], "40 + 40": [40, 40]}


def numbers(runs: Runs) -> dict[str, float]:
    [run] = runs
    return {"weights": run.learner.size, "difference": both_ways(run, Focus())["difference"]}


def both_ways_agree(runs: Runs) -> bool:
    return numbers(runs)["difference"] < 1e-12


LESSON = Lesson(
    place=8,
    title="Matrices against loops",
    question="Why is everything written with matrices?",
    text=r"""
        A layer’s sums take three loops: over the examples $n$, over the units $j$, and over each unit’s inputs $i$.

        $$z_{nj} = b_j + \sum_i w_{ji} \, x_{ni}$$

        Now put the examples in the rows of a matrix $X$, and each unit’s weights in a row of $W$. All three loops
        become one product:

        $$Z = X W^{\top} + \mathbf{b}$$

        The arithmetic is the same. For this network, with its [[weights]] weights and biases, the largest difference
        between the two results is [[difference]]. That is rounding, from adding in another order.

        The time is not the same. The server has just run both ways for you, layer by layer, on batches of several
        sizes. In a Python loop, the interpreter looks up, unpacks and checks every single number before it multiplies.
        A matrix product pays for that once, and hands the whole job to compiled code that multiplies several numbers
        with each instruction.

        The loops’ line climbs steadily: four times the examples take four times as long. The matrices’ line starts
        nearly level, because a small product’s time goes mostly on the call itself. That is one reason to train on
        batches. Your timings will vary a little, so time it again.
    """,
    predict="Shrink the network to two hidden units. Do matrices still win for a single example?",
    answer="""
        No. With only six multiplications, the fixed cost of calling NumPy is as large as the loops’ whole work, or
        larger. The gap opens as the batch or the network grows.
    """,
    setups=[
        Setup(
            runs=[
                {
                    "title": "Network",
                    "data": {"name": "circle"},
                    "model": {"hidden": [16, 16]},
                    "optimizer": {"learning_rate": 0.1},
                    "stop": {"steps": 200},
                }
            ],
            panels=["timing", "network"],
            view={"columns": True},
            controls=[Choice("Units", {name: {"model.hidden": hidden} for name, hidden in SHAPES.items()})],
            claims=[Claim("Loops and matrix products give the same sums.", both_ways_agree)],
            numbers=numbers,
        )
    ],
)
