"""Cross-entropy rescues a softmax that starts out sure and wrong. Squared error hardly moves it."""

from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup, last

UNSURE, SURE = {"model.init_scale": 0.1}, {"model.init_scale": 20}


def classifier(title: str, loss: str) -> Json:
    return {
        "title": title,
        "data": {"name": "penguins", "split": [1, 0, 0]},
        "model": {"output": "softmax", "init": "gaussian", "init_scale": 20},
        "loss": loss,
        "optimizer": {"learning_rate": 1},
        "batch_size": "full",
        "stop": {"steps": 200},
    }


def numbers(runs: Runs) -> dict[str, str]:
    squared, cross_entropy = runs
    return {
        "start": f"{squared.log.metrics['train_accuracy'][0]:.0%}",
        "squared": f"{last(squared, 'train_accuracy'):.0%}",
        "cross_entropy": f"{last(cross_entropy, 'train_accuracy'):.0%}",
    }


def only_cross_entropy_recovers(runs: Runs) -> bool:
    squared, cross_entropy = (last(run, "train_accuracy") for run in runs)
    return cross_entropy > max(0.9, squared + 0.1)


LESSON = Lesson(
    place=1,
    title="Softmax and cross-entropy",
    question="Why not use squared error for classes?",
    text=r"""
        To sort penguins into three species, give a score $z_i$ to each. The *softmax* turns scores into probabilities,
        which are positive and add up to 1:

        $$y_i = \frac{e^{z_i}}{\sum_j e^{z_j}}$$

        Once one score is far ahead, the softmax is flat: nudging a score changes almost nothing. The gradient of
        squared error is multiplied by that tiny slope, so a model that is sure and wrong hardly learns.

        *Cross-entropy* charges $-\log y$ for the probability given to the true class. That grows steep exactly where
        the softmax goes flat, and the two cancel. With a target $t_i$ of 1 for the true class and 0 for the others:

        $$\frac{\partial E}{\partial z_i} = y_i - t_i$$

        The worse the mistake, the stronger the push.

        Both runs start from the same large random weights, sure of themselves and right about [[start]] of the
        penguins. Squared error ends at [[squared]], and cross-entropy at [[cross_entropy]]. Select each run to see its
        mistakes.
    """,
    predict="Start unsure, with small weights. Does squared error still lose?",
    answer="""
        No. Small weights keep the softmax on its slope, and both runs get nearly every penguin right. Cross-entropy
        matters when the model is confidently wrong.
    """,
    setups=[
        Setup(
            runs=[classifier("Squared error", "squared"), classifier("Cross-entropy", "cross_entropy")],
            panels=["error", "decision", "mistakes"],
            controls=[Choice("Start", {"Sure": SURE, "Unsure": UNSURE}, every_run=True)],
            claims=[
                Claim(
                    "From large random weights, cross-entropy recovers and squared error stays far behind.",
                    only_cross_entropy_recovers,
                    "From small weights, both learn.",
                    UNSURE,
                )
            ],
            numbers=numbers,
            view={"options": {"error": {"metric": "accuracy"}}},
        )
    ],
)
