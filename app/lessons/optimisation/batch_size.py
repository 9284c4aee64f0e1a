"""Small batches learn more from each example, and large ones more from each update."""

from app.lessons.lesson import Changes, Choice, Claim, Json, Lesson, Runs, Setup, Slider, last
from engine.arrays import Floats
from engine.recording import Recording

SAME_EPOCHS: Changes = {"stop.epochs": 40, "stop.steps": None}
SAME_UPDATES: Changes = {"stop.epochs": None, "stop.steps": 720}


def in_batches(title: str, size: int | str) -> Json:
    return {
        "title": title,
        "data": {"name": "circle", "noise": 0.3, "points": 280, "split": [1, 0, 0]},
        "model": {"hidden": [8]},
        "optimizer": {"learning_rate": 0.2},
        "batch_size": size,
        "stop": {"epochs": 40},
    }


def last_quarter(run: Recording) -> Floats:
    errors: Floats = run.log.metrics["train_loss"][run.log.steps > 0.75 * run.last_step]
    return errors


def numbers(runs: Runs) -> dict[str, float]:
    online, mini, full = runs
    return {
        "rows": full.network.rows,
        "online_updates": online.last_step,
        "mini_updates": mini.last_step,
        "full_updates": full.last_step,
        "online": float(last_quarter(online).mean()),
        "mini": last(mini),
        "full": last(full),
    }


def mini_batches_are_quick_and_steady(runs: Runs) -> bool:
    online, mini, full = runs
    return last(mini) < 0.6 * last(full) and bool(last_quarter(online).std() > 2 * last_quarter(mini).std())


LESSON = Lesson(
    place=2,
    title="Batch size",
    question="How many examples should an update see?",
    text=r"""
        A batch’s gradient is an average over its $B$ examples. Like any average of a sample it has an error, which
        shrinks slowly:

        $$\text{noise} \propto \frac{1}{\sqrt{B}} \qquad \text{work} \propto B$$

        A hundred times the work buys a gradient that is only ten times as accurate. These three runs have the same
        rate, and each goes 40 times through the same [[rows]] examples.

        The **full batch** gets the exact gradient, but only [[full_updates]] updates. It ends at [[full]]. Many
        examples say much the same thing, and it hears them all before it moves.

        **One example** at a time gives [[online_updates]] updates, and the fastest start. But every step chases the
        latest example, so the error keeps jumping. Over the last quarter of the run it averages [[online]].

        **Mini-batches** of 16 give [[mini_updates]] fairly good updates, and end at [[mini]]. They also suit the
        hardware, since a batch is one matrix product. The best size depends on the rate: smaller steps calm a small
        batch down, as a larger batch would.
    """,
    predict="Give each run the same number of updates instead. Is the full batch still the worst?",
    answer="""
        No. Update for update it does about as well as the mini-batch, and far better than single examples. But the
        axis of epochs shows the bill: 18 times the mini-batch’s work.
    """,
    setups=[
        Setup(
            runs=[in_batches("One example", 1), in_batches("Mini-batches", 16), in_batches("Full batch", "full")],
            panels=["error", "decision"],
            controls=[
                Choice("Budget", {"40 epochs": SAME_EPOCHS, "720 updates": SAME_UPDATES}),
                Slider("optimizer.learning_rate", low=0.01, high=1, every_run=True),
            ],
            claims=[
                Claim(
                    "For equal work, mini-batches far outrun the full batch, and jitter less than single examples.",
                    mini_batches_are_quick_and_steady,
                    "For the same number of updates, the full batch keeps up.",
                    SAME_UPDATES,
                )
            ],
            numbers=numbers,
            view={"selected": 1, "options": {"error": {"clock": "epoch"}}},
        )
    ],
)
