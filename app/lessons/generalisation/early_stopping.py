"""The held-out error falls and then rises, so the best weights are not the last."""

from app.lessons.generalisation import held_out
from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup, Slider, last

NOISY, CLEAN = {"data.noise": 0.4}, {"data.noise": 0}


def network(title: str, patience: int | None) -> Json:
    return {
        "title": title,
        "data": {"name": "wave", "points": 100, "noise": 0.4, "split": [0.2, 0.8, 0]},
        "model": {"hidden": [24]},
        "optimizer": {"name": "adam", "learning_rate": 0.02},
        "batch_size": "full",
        "stop": {"steps": 4000, "patience": patience},
    }


def numbers(runs: Runs) -> dict[str, float]:
    whole, stopped = runs
    return {
        "rows": whole.network.rows,
        "best": last(stopped, "best_step"),
        "stopped": held_out(stopped),
        "whole": held_out(whole),
        "stopped_training": last(stopped),
        "whole_training": last(whole),
    }


def stopping_helps(runs: Runs) -> bool:
    """By a tenth, and by an amount that shows in the fitted curve."""
    whole, stopped = runs
    return last(stopped) > last(whole) and held_out(whole) - held_out(stopped) > max(0.01, held_out(whole) / 10)


LESSON = Lesson(
    place=3,
    title="Early stopping",
    question="Can a network train for too long?",
    text=r"""
        A network that starts with small weights is nearly linear. As the weights grow it can bend more and more, so its
        capacity grows *while it trains*. It tends to learn the broad shape first, and the noise last.

        Here it has [[rows]] noisy points from a sine wave. The training error keeps falling. The held-out error falls,
        turns, and climbs. So keep the weights from the update at which it was lowest:

        $$E_{\text{held out}}(\mathbf{w}_{\text{kept}}) = \min_t E_{\text{held out}}(\mathbf{w}_t)$$

        You cannot know that a low point is the lowest until you have passed it. So wait for a number of epochs, the
        *patience*, and if nothing better comes, go back.

        This run goes back to update [[best]], with a held-out error of [[stopped]]. Training to the end gives
        [[whole]], although it fits the training points better: [[whole_training]] against [[stopped_training]]. Select
        each run, and compare the curves.

        The held-out points have now helped to choose the weights, so their error is a little flattering.
    """,
    predict="Take the noise away. Does stopping early still pay?",
    answer="Hardly at all. With no noise to memorise, fitting the training points more closely does little or no harm.",
    setups=[
        Setup(
            runs=[network("To the end", None), network("Stopped early", 500)],
            panels=["stopping", "fit", "error"],
            controls=[Choice("Data", {"Noisy": NOISY, "Clean": CLEAN}), Slider("stop.patience", low=1, high=2000)],
            claims=[
                Claim(
                    "Stopping early leaves a higher training error, and a clearly lower held-out error.",
                    stopping_helps,
                    "Without noise there is next to nothing to gain.",
                    CLEAN,
                )
            ],
            numbers=numbers,
        )
    ],
)
