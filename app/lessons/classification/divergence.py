"""Two independent coins imitate two that nearly always agree. The direction of KL decides how they fail."""

import numpy as np
from scipy.special import expit

from app.lessons.lesson import Changes, Claim, Json, Lesson, Runs, Setup, Slider, last
from engine.recording import Recording

AGREE, DIFFER = 0.48, 0.02  # the truth's chance of each such outcome

# For each outcome, its chance p in truth and q in the model. x and y are the log-odds of heads.
OUTCOMES = [(AGREE if a == b else DIFFER, f"sigmoid({a}x)*sigmoid({b}y)") for a in ("", "-") for b in ("", "-")]
FORWARD = " + ".join(f"{p}*log({p}/({q}))" for p, q in OUTCOMES)
REVERSE = " + ".join(f"{q}*log({q}/{p})" for p, q in OUTCOMES)


def fits(expression: str) -> list[Json]:
    return [
        {
            "kind": "function",
            "title": title,
            "expression": expression,
            "start": start,
            "optimizer": {"learning_rate": 1},
            "stop": {"steps": 120},
        }
        for title, start in [("Leaning to heads", [3, -1.5]), ("Leaning to tails", [-3, 1.5])]
    ]


def other_starts(seed: int) -> list[Changes]:
    start = np.array([3, -1.5]) + np.random.default_rng(seed).uniform(-0.4, 0.4, 2)
    return [{"start": start.tolist()}, {"start": (-start).tolist()}]


def chances(run: Recording) -> list[float]:
    """Of two heads, of two tails, and of one of each."""
    heads = expit(run.weights_at(run.last_step))
    both, neither = float(heads.prod()), float((1 - heads).prod())
    return [both, neither, 1 - both - neither]


def covers_both(runs: Runs) -> bool:
    return all(min(chances(run)[:2]) > 0.2 for run in runs)


def picks_one(runs: Runs) -> bool:
    return chances(runs[0])[0] > 0.8 and chances(runs[1])[1] > 0.8


def forward_numbers(runs: Runs) -> dict[str, float | str]:
    return {"spread": f"{chances(runs[0])[2]:.0%}", "forward": last(runs[0])}


def reverse_numbers(runs: Runs) -> dict[str, str]:
    both, neither, _ = chances(runs[0])
    return {"kept": f"{both:.0%}", "dropped": f"{neither:.1%}"}


LESSON = Lesson(
    place=2,
    title="KL is not a distance",
    question="Does it matter which way round you compare two distributions?",
    text=r"""
        Cross-entropy is the entropy of the truth $p$, which no model can change, plus the *Kullback–Leibler
        divergence* of the model $q$:

        $$\mathrm{KL}(p \parallel q) = \sum_i p_i \log \frac{p_i}{q_i}$$

        It is zero only if the two match. But it is no distance, for swapping $p$ and $q$ changes it.

        Let the truth be two linked coins: 48% both heads, 48% both tails, and rarely one of each. The model has two
        *independent* coins, whose log-odds of heads are the axes $x$ and $y$. It cannot be right, so it must choose
        how to be wrong.

        $\mathrm{KL}(p \parallel q)$ weighs each outcome by the truth, and punishes calling a real outcome unlikely.
        So the model *covers* everything. Both runs end with fair coins, at a divergence of [[forward]], and waste
        [[spread]] of their belief on coins that differ.

        $\mathrm{KL}(q \parallel p)$ weighs by the model, and punishes believing in what does not happen. Training
        by cross-entropy uses the first.
    """,
    predict="Swap the direction, with the second tab. Do the runs still meet in the middle?",
    answer="""
        No. There are now two valleys, and each run *picks* one. The first gives [[kept]] to two heads and only
        [[dropped]] to two tails, which happen just as often.
    """,
    setups=[
        Setup(
            title="KL(p ‖ q)",
            runs=fits(FORWARD),
            panels=["terrain", "hills", "error"],
            controls=[Slider("start.0", "Start at x", -4, 4, 0.1)],
            claims=[
                Claim(
                    "Minimising KL(p ‖ q) keeps both likely outcomes likely.",
                    covers_both,
                    "Minimising KL(q ‖ p) drops one.",
                    {"expression": REVERSE},
                )
            ],
            numbers=forward_numbers,
            reseeded=other_starts,
        ),
        Setup(
            title="KL(q ‖ p)",
            runs=fits(REVERSE),
            panels=["terrain", "hills", "error"],
            controls=[Slider("start.0", "Start at x", -4, 4, 0.1)],
            claims=[
                Claim(
                    "Minimising KL(q ‖ p) settles on the one likely outcome that the start leans to.",
                    picks_one,
                    "Minimising KL(p ‖ q) settles on neither.",
                    {"expression": FORWARD},
                )
            ],
            numbers=reverse_numbers,
            reseeded=other_starts,
        ),
    ],
)
