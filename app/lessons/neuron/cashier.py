"""The delta rule on Hinton's cashier: the error falls, although one price gets worse."""

import numpy as np

from app.lessons.lesson import Choice, Claim, Lesson, Runs, Setup, Slider, last
from app.lessons.neuron import other_data

PRICES = np.array([150, 50, 100])


def numbers(runs: Runs) -> dict[str, float]:
    [run] = runs
    meal, bill = run.network.data.table.x[0], run.network.data.table.y[0, 0]
    first = run.weights_at(1)
    return {
        "bill": bill,
        "guess": run.weights_at(0) @ meal,
        "fish": first[0],
        "chips": first[1],
        "ketchup": first[2],
        "before": run.log.metrics["train_loss"][0],
        "after": run.log.metrics["train_loss"][1],
        "end": last(run),
    }


def error_falls_while_a_price_gets_worse(runs: Runs) -> object:
    [run] = runs
    errors = run.log.metrics["train_loss"]
    return errors[1] < errors[0] and any(abs(run.weights_at(1) - PRICES) > abs(run.weights_at(0) - PRICES))


LESSON = Lesson(
    place=1,
    title="The cashier",
    question="Can the error fall while a weight gets worse?",
    text=r"""
        Every day you buy portions of fish, chips and ketchup, and the cashier tells you only the total. Can you find
        the three prices? A linear neuron guesses the bill as $y = \mathbf{w} \cdot \mathbf{x}$, where $\mathbf{x}$
        counts the portions and the weights $\mathbf{w}$ are its guesses at the prices.

        It starts with 50 for everything. The first meal costs [[bill]], and the neuron says [[guess]]. The *delta
        rule* shares the blame among the weights, in proportion to the portions:

        $$\Delta w_i = \varepsilon \, (t - y) \, x_i$$

        One update later the prices are [[fish]], [[chips]] and [[ketchup]], and the error over all meals has fallen
        from [[before]] to [[after]]. Yet chips really do cost 50. That weight was right, and now it is wrong.

        The rule cannot know which price was at fault. It only knows that the bill came out too low, so it raises the
        price of everything on the plate. What improves is the *output*. Single weights may wander, and later meals,
        with other portions, put them right: press Play, and the error ends at [[end]].
    """,
    predict="Start every price too low. Does the first update still make one of them worse?",
    answer="""
        No. Every price has to rise, and the rule raises them all. A weight suffers for the others’ mistakes only if it
        was right, or wrong the other way.
    """,
    setups=[
        Setup(
            runs=[
                {
                    "title": "Delta rule",
                    "data": {"name": "cashier", "seed": 0},
                    "model": {"bias": False, "weights": [50, 50, 50]},
                    "optimizer": {"learning_rate": 1 / 35},
                    "batch_size": 1,
                    "shuffle": False,
                    "stop": {"steps": 40},
                }
            ],
            panels=["weights", "formula", "error"],
            controls=[
                Choice(
                    "Start",
                    {"All at 50": {"model.weights": [50, 50, 50]}, "All too low": {"model.weights": [100, 0, 50]}},
                ),
                Slider("optimizer.learning_rate", low=0.001, high=0.1),
            ],
            claims=[
                Claim(
                    "The first update lowers the error, and takes a price further from its true value.",
                    error_falls_while_a_price_gets_worse,
                    "If every price starts too low, none gets worse.",
                    {"model.weights": [100, 0, 50]},
                )
            ],
            numbers=numbers,
            view={"step": 1},
            reseeded=other_data,
        )
    ],
)
