"""Two independent coins imitate two that nearly always agree. The direction of KL decides how they fail."""

import numpy as np
from scipy.special import expit

from app.lessons.lesson import Changes, Claim, Json, Lesson, Runs, Setup, Slider, last

AGREE, DIFFER = 0.48, 0.02  # the truth's chance of each such outcome

# For each outcome, its chance p in truth and q in the model. x and y are the log-odds of heads.
OUTCOMES = [(AGREE if a == b else DIFFER, f"sigmoid({a}x)*sigmoid({b}y)") for a in ("", "-") for b in ("", "-")]
FORWARD = " + ".join(f"{p}*log({p}/({q}))" for p, q in OUTCOMES)
REVERSE = " + ".join(f"{q}*log({q}/{p})" for p, q in OUTCOMES)
START = [3.8, -2.6]
STARTS = [Slider("start.0", "Start at x", -4, 4, 0.1), Slider("start.1", "Start at y", -4, 4, 0.1)]


def coins(expression: str) -> Json:
    return {
        "kind": "function",
        "title": "Two coins",
        "expression": expression,
        "start": START,
        "optimizer": {"learning_rate": 1},
        "stop": {"steps": 100},
    }


def another_start(seed: int) -> Changes:
    return {"start": (START + np.random.default_rng(seed).uniform(-0.3, 0.3, 2)).tolist()}


def chances(runs: Runs) -> tuple[float, float]:
    """Of two heads, and of two tails."""
    heads = expit(runs[0].weights_at(runs[0].last_step))
    return float(heads.prod()), float((1 - heads).prod())


def forward_numbers(runs: Runs) -> dict[str, float | str]:
    return {"spread": f"{1 - sum(chances(runs)):.0%}", "forward": last(runs[0])}


def reverse_numbers(runs: Runs) -> dict[str, str]:
    heads, tails = chances(runs)
    return {"kept": f"{heads:.0%}", "dropped": f"{tails:.1%}"}


LESSON = Lesson(
    place=2,
    title="KL is not a distance",
    question="Does it matter which way round you compare two distributions?",
    text=r"""
        Cross-entropy is the entropy of the truth $p$, which no model can change, plus the *Kullback–Leibler divergence*
        of the model $q$:

        $$\mathrm{KL}(p \parallel q) = \sum_i p_i \log \frac{p_i}{q_i}$$

        It is zero only if the two match. But it is no distance, for swapping $p$ and $q$ changes it.

        Let the truth be two linked coins: 48% both heads, 48% both tails, and rarely one of each. The model has two
        *independent* coins, whose log-odds of heads are the axes $x$ and $y$. It cannot be right, so it must choose how
        to be wrong.

        $\mathrm{KL}(p \parallel q)$ weighs each outcome by the truth, and punishes calling a real outcome unlikely. So
        the model *covers* everything. It ends with fair coins, at a divergence of [[forward]], and wastes [[spread]] of
        its belief on coins that differ.

        $\mathrm{KL}(q \parallel p)$ weighs by the model, and punishes believing in what does not happen. Training by
        cross-entropy uses the first.
    """,
    predict="Swap the direction, with the second tab. Does it still end with fair coins?",
    answer="""
        No. There are now two valleys, and the model *picks* one. It gives [[kept]] to two heads and only [[dropped]] to
        two tails, which happen just as often. Move the start to reach the other valley.
    """,
    setups=[
        Setup(
            title="KL(p ‖ q)",
            runs=[coins(FORWARD)],
            panels=["terrain", "error"],
            controls=STARTS,
            claims=[
                Claim(
                    "Minimising KL(p ‖ q) keeps both likely outcomes likely.",
                    lambda runs: min(chances(runs)) > 0.2,
                    "Minimising KL(q ‖ p) drops one.",
                    {"expression": REVERSE},
                )
            ],
            numbers=forward_numbers,
            reseeded=another_start,
        ),
        Setup(
            title="KL(q ‖ p)",
            runs=[coins(REVERSE)],
            panels=["terrain", "error"],
            controls=STARTS,
            claims=[
                Claim(
                    "Minimising KL(q ‖ p) settles on just one of the two likely outcomes.",
                    lambda runs: max(chances(runs)) > 0.8,
                    "Minimising KL(p ‖ q) settles on neither.",
                    {"expression": FORWARD},
                )
            ],
            numbers=reverse_numbers,
            reseeded=another_start,
        ),
    ],
)
