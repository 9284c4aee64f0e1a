"""Rules for stopping, and how a plateau fools two of them."""

from app.lessons.lesson import Changes, Claim, Json, Lesson, Runs, Setup, Slider, last


def until(title: str, **rule: float) -> Json:
    return {
        "kind": "function",
        "title": title,
        "expression": "x^4/16 - x^3/4 - x/100 + 1.72",
        "start": [-1.5],
        "optimizer": {"learning_rate": 0.2},
        "stop": {"steps": 250, **rule},
    }


def numbers(runs: Runs) -> dict[str, float]:
    target, change, gradient = runs
    return {
        "gradient_step": gradient.last_step,
        "gradient": last(gradient),
        "change_step": change.last_step,
        "change": last(change),
        "target_step": target.last_step,
    }


def plateau_passes_for_a_minimum(runs: Runs) -> bool:
    target, *fooled = runs
    return last(target) <= 0.01 and all(last(run) > 1.5 for run in fooled)


def other_start(seed: int) -> Changes:
    return {"start": [-1.5 + 0.3 * seed]}


LESSON = Lesson(
    place=4,
    title="When to stop",
    question="How do you know that training is finished?",
    text=r"""
        Descent never announces that it has arrived, so you need a rule. These three runs follow the same path down the
        same curve, and differ only in that rule.

        At a minimum the gradient is zero. That suggests stopping when the gradient is small, or when the weights
        hardly change:

        $$\| \nabla E \| < 0.1 \qquad \text{or} \qquad \| \Delta \mathbf{w} \| < 0.003$$

        The first rule fires after [[gradient_step]] updates, at an error of [[gradient]]. The second fires after
        [[change_step]], at [[change]]. Both runs stand on a *plateau*. You can see the valley beyond it, but they
        cannot: from close up, a plateau looks just like a minimum. Networks have many such places, where the error
        rests for a long time and then falls again.

        The blue run goes on until its error is below 0.01. It creeps across the plateau, and gets there after
        [[target_step]] updates. But a target can be out of reach, and then that rule never fires.

        So combine rules: a cap on the updates, a target if you know one, and some patience before you trust a flat
        error curve. With noisy data, stop when the *held-out* error no longer falls. The chapter on generalisation
        returns to that.
    """,
    predict="Start on the far side of the valley, at x = 4. Do the green and orange runs still stop too soon?",
    answer="""
        No. All three runs end near the bottom within a few updates. The rules are the same as before: whether they
        work depends on the ground that the run has to cross.
    """,
    setups=[
        Setup(
            runs=[
                until("Target error", target_loss=0.01),
                until("Small change", min_change=0.003),
                until("Small gradient", min_gradient=0.1),
            ],
            panels=["curve", "error"],
            controls=[Slider("start.0", "Start x", low=-1.5, high=4, step=0.1)],
            claims=[
                Claim(
                    "A small gradient or change ends the run on a plateau, though going on reaches the valley.",
                    plateau_passes_for_a_minimum,
                    "From the valley’s other side they do not.",
                    {"start": [4]},
                )
            ],
            numbers=numbers,
            reseeded=other_start,
        )
    ],
)
