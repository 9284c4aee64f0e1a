"""One filter, used at every position, recognises a pattern in places where it never saw it."""

from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup, last


def network(title: str, convolution: Json | None) -> Json:
    return {
        "title": title,
        "data": {"name": "shifted", "points": 200, "split": [0.2, 0.8, 0]},
        "model": {"hidden": [8], "convolution": convolution},
        "optimizer": {"name": "adam", "learning_rate": 0.03},
        "batch_size": 20,
        "stop": {"steps": 600},
    }


def numbers(runs: Runs) -> dict[str, float | str]:
    dense, shared = runs
    return {
        "rows": dense.network.rows,
        "dense_weights": dense.learner.size,
        "shared_weights": shared.learner.size,
        "dense_training": f"{last(dense, 'train_accuracy'):.0%}",
        "dense": f"{last(dense, 'validation_accuracy'):.0%}",
        "shared": f"{last(shared, 'validation_accuracy'):.0%}",
    }


def sharing_helps(runs: Runs) -> bool:
    dense, shared = (last(run, "validation_accuracy") for run in runs)
    return shared > dense + 0.15


def filters(size: int) -> Json:
    return {"model.convolution": {"filters": 4, "size": size}}


LESSON = Lesson(
    place=4,
    title="Weight sharing",
    question="Must a pattern be learned anew in every place?",
    text=r"""
        One of two patterns, 11101 or 101101, lies somewhere on a ring of 16 noisy pixels. Which is it?

        An ordinary network has separate weights for each pixel, so what it learns in one place tells it nothing about
        the next. With [[dense_weights]] weights it gets [[dense_training]] of its [[rows]] training examples right, but
        only [[dense]] of new ones.

        We know something that it does not: position is irrelevant. So build that in. A *filter* is a few weights that
        are used at every position $p$. This is a *convolution*:

        $$h_p = f\left(b + \sum_k w_k \, x_{p+k}\right)$$

        A shared weight’s gradient is the sum over all its uses, so each example teaches every position at once.
        Averaging $h_p$ around the ring then gives an answer that no shift can change.

        With four filters of five pixels, the network has only [[shared_weights]] weights, and gets [[shared]] of new
        examples right. “Responses” shows where each filter finds its piece of the pattern.
    """,
    predict="Filters of one pixel share even more. Do they generalise even better?",
    answer="""
        No, they are little better than guessing. Both patterns have four lit pixels, and such filters can only count
        them. Sharing helps only if what it assumes is true.
    """,
    setups=[
        Setup(
            runs=[network("Separate weights", None), network("Shared weights", {"filters": 4, "size": 5})],
            panels=["error", "filters", "responses"],
            controls=[Choice("Pixels", {str(size): filters(size) for size in (1, 3, 5)})],
            claims=[
                Claim(
                    "Shared filters are far more accurate on new examples than separate weights are.",
                    sharing_helps,
                    "Filters of one pixel are not.",
                    [{}, filters(1)],
                )
            ],
            numbers=numbers,
            view={"options": {"error": {"metric": "accuracy"}}},
        )
    ],
)
