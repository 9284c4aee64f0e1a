"""More hidden units fit the training points better, and new points worse."""

from math import log

from app.lessons.generalisation import held_out, on_moons
from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup, last

UNITS, INPUTS = (1, 2, 4, 16), 2
FEW, MANY = {"data.points": 400, "data.split": [0.2, 0.8, 0]}, {"data.points": 2000, "data.split": [0.5, 0.5, 0]}


def network(units: int) -> Json:
    return on_moons(
        f"m = {units}",
        model={"hidden": [units]},
        optimizer={"name": "adam", "learning_rate": 0.05},
        stop={"steps": 1500},
    )


def numbers(runs: Runs) -> dict[str, float]:
    small, large, md = runs[0], runs[-1], UNITS[-1] * INPUTS
    return {
        "rows": large.network.rows,
        "small_training": last(small),
        "large_training": last(large),
        "small": held_out(small),
        "large": held_out(large),
        "capacity": round(md * log(md)),
    }


def the_largest_overfits(runs: Runs) -> bool:
    small, large = runs[0], runs[-1]
    return last(large) < last(small) and held_out(large) > 1.5 * held_out(small)


LESSON = Lesson(
    place=1,
    title="Capacity and overfitting",
    question="Can a better fit make a worse model?",
    text=r"""
        Four networks learn from the same [[rows]] noisy points. As the hidden units $m$ grow from 1 to 16, the training
        error falls from [[small_training]] to [[large_training]]. But on *held-out* points, which training never sees,
        it rises from [[small]] to [[large]]. The large network has bent its boundary around accidents of the sample. It
        *overfits*.

        One measure of capacity is the *VC dimension* $h$: the most points that a model can label in every possible way.
        For $m$ threshold units on $d$ inputs it grows no faster than about $md \log(md)$, like the grey guide. With $N$
        training points, theory limits the share of mistakes, roughly, to

        $$\text{new} \le \text{training} + \sqrt{h / N}$$

        For 16 units, $md \log(md)$ is [[capacity]], which is more than we have points, so nothing is promised. The
        bound is a worst case, and real networks usually do far better. What carries over is that capacity counts
        *relative to the data*.
    """,
    predict="Train on 1,000 points. Is the largest network still the worst?",
    answer="No. It can no longer memorise them, so its two errors are much closer, and it now beats the single unit.",
    setups=[
        Setup(
            runs=[network(units) for units in UNITS],
            panels=["scaling", "decision", "error"],
            controls=[Choice("Points", {"80": FEW, "1,000": MANY})],
            claims=[
                Claim(
                    "The largest network beats the smallest in training, and is far worse on held-out points.",
                    the_largest_overfits,
                    "With 1,000 training points it does not overfit.",
                    MANY,
                )
            ],
            numbers=numbers,
            view={"options": {"scaling": {"size": "units", "guide": "vc"}}},
        )
    ],
)
