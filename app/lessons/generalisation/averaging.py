"""Averaging networks that differ beats the typical one. Dropout gets a like effect from a single network."""

from app.lessons.generalisation import held_out, on_moons
from app.lessons.lesson import Choice, Claim, Lesson, Runs, Setup, Slider, last

LINEAR = {"model.activation": "linear"}


def ensemble_numbers(runs: Runs) -> dict[str, float]:
    [run] = runs
    return {"alone": last(run, "members_validation_loss"), "together": held_out(run)}


def the_mean_wins(runs: Runs) -> bool:
    [run] = runs
    return held_out(run) < 0.8 * last(run, "members_validation_loss")


def dropout_helps(runs: Runs) -> bool:
    plain, dropped = runs
    return held_out(dropped) < 0.7 * held_out(plain) and last(dropped) > last(plain)


LESSON = Lesson(
    place=5,
    title="Averaging and dropout",
    question="Can many overfitted networks make a better one?",
    text=r"""
        Train eight networks, from different starts and on random redraws of the training points. All overfit, but each
        in its own way. Average their predictions, and the quirks tend to cancel. For squared error this is exact, with
        angle brackets for means over the networks:

        $$(t - \langle y \rangle)^2 = \langle (t - y)^2 \rangle - \langle (y - \langle y \rangle)^2 \rangle$$

        The average beats the typical member by as much as the members *disagree*. It never loses to it under
        cross-entropy either: here the held-out error is [[alone]] alone, and [[together]] together.

        That costs eight trainings. *Dropout*, in the second tab, gets a like effect from one. For every example, it
        switches each hidden unit off with a chance $p$, and scales the rest by $1/(1 - p)$. So each example trains
        another thinned network, and all of them share their weights. No unit can count on a particular partner.

        To predict, all units are on, which roughly averages those networks. The held-out error falls from [[plain]] to
        [[dropped]].
    """,
    predict="In the first tab, make the eight members linear, so they nearly agree. Does averaging still gain much?",
    answer="""
        No. Their lines are much alike, so there is little to cancel. Yet on so few points they do no worse: averaging
        softens overfitting, and does not undo it.
    """,
    setups=[
        Setup(
            title="Averaging",
            runs=[
                on_moons(
                    "Eight networks",
                    model={"hidden": [6], "activation": "tanh"},
                    optimizer={"name": "adam", "learning_rate": 0.03},
                    ensemble={"members": 8, "over": "bootstrap"},
                )
            ],
            panels=["members", "member-errors", "decision"],
            view={"columns": True},
            controls=[Choice("Units", {"tanh": {"model.activation": "tanh"}, "Linear": LINEAR})],
            claims=[
                Claim(
                    "The averaged prediction has a far lower held-out error than the members have on average.",
                    the_mean_wins,
                    "Linear members nearly agree, and gain little.",
                    LINEAR,
                )
            ],
            numbers=ensemble_numbers,
        ),
        Setup(
            title="Dropout",
            runs=[on_moons("No dropout"), on_moons("Dropout", model={"hidden": [16, 16], "dropout": 0.2})],
            panels=["error", "decision", "masks"],
            controls=[Slider("model.dropout", "Chance p", 0.05, 0.9, 0.05)],
            claims=[
                Claim(
                    "Dropout raises the training error, and lowers the held-out error.",
                    dropout_helps,
                    "Dropping next to nothing does not.",
                    [{}, {"model.dropout": 1e-6}],
                )
            ],
            numbers=lambda runs: {"plain": held_out(runs[0]), "dropped": held_out(runs[1])},
        ),
    ],
)
