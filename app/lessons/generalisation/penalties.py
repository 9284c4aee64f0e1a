"""Three prices on weights. All reduce overfitting, and each leaves other weights behind."""

from collections.abc import Callable, Mapping

import numpy as np

from app.lessons.generalisation import held_out, on_moons
from app.lessons.lesson import Claim, Lesson, Runs, Setup, Slider
from engine.arrays import Floats
from engine.recording import Recording

PLAIN = {"optimizer": {"learning_rate": 0.3}, "stop": {"steps": 3000}}
DECAY = {"penalty": {"l2": 0.01}}
TINY = 0.01

Numbers = Callable[[Runs], Mapping[str, float | str]]


def sizes(run: Recording) -> Floats:
    """Of the final weights, without the biases."""
    return abs(run.weights_at(run.last_step)[run.network.model.penalised > 0])


def helps(runs: Runs) -> bool:
    plain, penalised = runs
    return held_out(penalised) < 0.8 * held_out(plain)


def shrinks(runs: Runs) -> object:
    plain, penalised = map(sizes, runs)
    return penalised.max() < 0.6 * plain.max() and np.mean(penalised < TINY) < 0.5


def zeroes(runs: Runs) -> object:
    return np.mean(sizes(runs[1]) == 0) > 0.5


def eliminates(runs: Runs) -> object:
    plain, penalised = map(sizes, runs)
    return np.mean(penalised < TINY) > 0.5 and penalised.max() > 0.6 * plain.max()


def decay_numbers(runs: Runs) -> dict[str, float]:
    return {"plain": held_out(runs[0]), "decayed": held_out(runs[1]), "largest": float(sizes(runs[1]).max())}


def l1_numbers(runs: Runs) -> dict[str, str]:
    return {"zero": f"{np.mean(sizes(runs[1]) == 0):.0%}"}


def elimination_numbers(runs: Runs) -> dict[str, float | str]:
    return {"tiny": f"{np.mean(sizes(runs[1]) < TINY):.0%}", "kept": float(sizes(runs[1]).max())}


def beside_none(title: str, name: str, strength: float, effect: Claim, numbers: Numbers) -> Setup:
    field = f"penalty.{name}"
    return Setup(
        title=title,
        runs=[on_moons("No penalty", **PLAIN), on_moons(title, penalty={name: strength}, **PLAIN)],
        panels=["histogram", "decision", "penalty"],
        controls=[Slider(field, "Strength λ", 0.0001, 1)],
        claims=[
            Claim(
                "The penalty lowers the held-out error.",
                helps,
                "One that is far too weak does not.",
                [{}, {field: 1e-6}],
            ),
            effect,
        ],
        numbers=numbers,
    )


LESSON = Lesson(
    place=2,
    title="A price on weights",
    question="What if every weight had to pay its way?",
    text=r"""
        A boundary that swerves around single points needs large weights. So add a price for them to the error. A weight
        then survives only if it saves more than it costs.

        *Weight decay*, or L2, charges for the squares. Each update takes a share off every weight:

        $$E + \frac{\lambda}{2} \sum_i w_i^2$$

        The held-out error falls from [[plain]] to [[decayed]]. Large weights pay most, so the work is spread over many
        small ones: the largest is [[largest]].

        *L1* charges $\lambda {|w|}$. Its pull does not weaken near zero, so it finishes the job: [[zero]] of the
        weights end at exactly zero, and the network is *sparse*.

        *Weight elimination* charges $\lambda w^2 / (1 + w^2)$. That is decay for small weights, and nearly a flat fee
        for large ones. So [[tiny]] shrink below 0.01, while the largest keeps a size of [[kept]].

        Compare the three histograms, and select the run without a penalty to see its boundary.
    """,
    predict="A little decay helps. Does a λ of 1 help even more?",
    answer="""
        No. Nothing is worth that price, so all weights vanish and the network answers the same everywhere. It
        *underfits*. Choose λ by the held-out error.
    """,
    setups=[
        beside_none(
            "Decay",
            "l2",
            0.01,
            Claim(
                "Decay shrinks the largest weight, and keeps most of the small ones.",
                shrinks,
                "At a strength of 1, all of them vanish.",
                [{}, {"penalty.l2": 1}],
            ),
            decay_numbers,
        ),
        beside_none(
            "L1",
            "l1",
            0.005,
            Claim("L1 sets most weights to exactly zero.", zeroes, "Decay does not.", [{}, DECAY]),
            l1_numbers,
        ),
        beside_none(
            "Elimination",
            "elimination",
            0.01,
            Claim(
                "Elimination removes most weights, and spares large ones.",
                eliminates,
                "Decay does neither.",
                [{}, DECAY],
            ),
            elimination_numbers,
        ),
    ],
)
