"""Split, set a baseline, search on the validation rows, and look at the test rows once."""

from app.lessons.generalisation import on_moons
from app.lessons.lesson import Claim, Json, Lesson, Runs, Setup, Slider, last
from engine.recording import Recording
from engine.views.scoring import evaluation

STRENGTHS = {"A": 0, "B": 0.003, "C": 0.1}


def candidate(name: str, strength: float) -> Json:
    return on_moons(
        f"Run {name}",
        data={"name": "moons", "points": 1000, "noise": 0.4, "split": [0.1, 0.3, 0.6]},
        model={"hidden": [16]},
        optimizer={"name": "adam", "learning_rate": 0.05},
        penalty={"l2": strength},
    )


def chosen(runs: Runs) -> Recording:
    return max(runs, key=lambda run: last(run, "validation_accuracy"))


def numbers(runs: Runs) -> dict[str, float | str]:
    scores = evaluation(chosen(runs), None, unsealed=True)
    validation, test = scores["validation"], scores["test"]
    return {
        **{f"{part}_rows": scores[part]["rows"] for part in ("train", "validation", "test")},
        **{name: f"{validation[name]['accuracy']:.1%}" for name in ("constant", "linear", "model")},
        "winner": chosen(runs).experiment.spec.title,
        "memorised": f"{last(runs[0], 'train_accuracy'):.0%}",
        "test": f"{test['model']['accuracy']:.1%}",
        "test_linear": f"{test['linear']['accuracy']:.1%}",
    }


def the_choice_beats_the_baselines(runs: Runs) -> object:
    test = evaluation(chosen(runs), None, unsealed=True)["test"]
    return test["model"]["accuracy"] > max(test["linear"]["accuracy"], test["constant"]["accuracy"]) + 0.03


LESSON = Lesson(
    place=8,
    title="A sound experiment",
    question="How do you get a score that you can believe?",
    text=r"""
        **Split first.** Here [[train_rows]] rows train the weights, [[validation_rows]] *validation* rows choose the
        settings, and [[test_rows]] *test* rows are sealed away.

        **Set baselines.** Always naming the commonest class scores [[constant]] on validation, and a linear model
        [[linear]]. A network must beat both to be worth its trouble.

        **Search.** Three runs try no weight decay, a little, and a lot. Without any, Run A scores [[memorised]] on its
        training rows, which proves nothing. By validation, [[winner]] wins, with [[model]]. A sweep in the playground
        does the same for hundreds of settings.

        **Test once.** An accuracy $a$ from $n$ rows is uncertain by about

        $$\sqrt{a \, (1 - a) / n}$$

        The best of many tries is partly the luckiest, so on average the winner’s validation score is too high. The test
        rows took no part in the choice, and are a fair judge. If you look at them and then change something, they have
        become validation rows.
    """,
    predict="Select the winner, guess its test score, and press “Unseal the test score”.",
    answer="""
        It scores [[test]], and the linear model [[test_linear]]. Report that, whether it pleases you or not. It may
        fall on either side of the validation score.
    """,
    setups=[
        Setup(
            runs=[candidate(name, strength) for name, strength in STRENGTHS.items()],
            panels=["decision", "score"],
            controls=[Slider("penalty.l2", "Weight decay λ", 0.0001, 1)],
            claims=[
                Claim(
                    "The run that the validation rows choose also beats both baselines on the test rows.",
                    the_choice_beats_the_baselines,
                    "A search among linear networks finds none that does.",
                    {"model.activation": "linear"},
                )
            ],
            numbers=numbers,
            view={"selected": 0},
        )
    ],
)
