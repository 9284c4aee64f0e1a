"""Learning by trial and error, against backpropagation."""

from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup, Slider, last


def learning_by(title: str, optimizer: str, rate: float) -> Json:
    return {
        "title": title,
        "data": {"name": "moons", "points": 140, "split": [1, 0, 0], "scale": "standardize"},
        "model": {"hidden": [16, 16]},
        "optimizer": {"name": optimizer, "learning_rate": rate},
        "batch_size": 32,
        "stop": {"steps": 500},
    }


def numbers(runs: Runs) -> dict[str, float]:
    errors = dict(zip(("one", "all", "activities", "backpropagation"), map(last, runs), strict=True))
    return {"weights": runs[0].learner.size, "updates": runs[0].last_step, **errors}


def backpropagation_beats_nudged_weights(runs: Runs) -> bool:
    one, every, _, backpropagation = map(last, runs)
    return backpropagation < min(one, every) / 3


LESSON = Lesson(
    place=4,
    title="Perturbation against backpropagation",
    question="Why not just try changes, and keep what helps?",
    text=r"""
        You can learn without calculus. Nudge a weight by a small $\sigma$, run the examples again, and see what the
        error does:

        $$\frac{\partial E}{\partial w} \approx \frac{E(w + \sigma) - E(w)}{\sigma}$$

        It works, but two passes through the network buy only *one* number, and this network has [[weights]] weights.
        After [[updates]] updates of one weight each, its error is still [[one]].

        Nudging all weights at once is no way out. There is still one number, and each weight’s effect is buried in the
        effects of all the others. The estimate is right on average, but so noisy that the steps must be small. That
        run ends at [[all]].

        It is better to nudge the hidden *activities*. There are far fewer of them, and once you know how an activity
        should change, its weights follow. That reaches [[activities]].

        Backpropagation needs no trials. One pass forward and one back give the exact slope for every weight, and it
        reaches [[backpropagation]] in as many updates. Each run has about the largest rate that is safe for it.
    """,
    predict="Remove the hidden layers, which leaves three weights. Is backpropagation still far ahead?",
    answer="""
        No. All four end near the same error, that of the best straight line. The price of guessing grows with the
        number of things to guess, and real networks have millions.
    """,
    setups=[
        Setup(
            runs=[
                learning_by("Nudge one weight", "perturb_weight", 8),
                learning_by("Nudge all weights", "perturb_all", 0.1),
                learning_by("Nudge the activities", "perturb_activity", 0.4),
                learning_by("Backpropagation", "sgd", 1),
            ],
            panels=["error", "decision"],
            controls=[
                Choice("Hidden", {"Two layers": {"model.hidden": [16, 16]}, "None": {"model.hidden": []}}),
                Slider("optimizer.learning_rate", low=0.01, high=20),
            ],
            claims=[
                Claim(
                    "Backpropagation ends below a third of the error that nudging weights reaches.",
                    backpropagation_beats_nudged_weights,
                    "With only three weights it does not.",
                    {"model.hidden": []},
                )
            ],
            numbers=numbers,
        )
    ],
)
