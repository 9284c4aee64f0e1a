"""Sampling the posterior gives many plausible fits, whose spread says how little the data has settled."""

import numpy as np

from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup
from engine.recording import Recording
from engine.views.focus import Focus
from engine.views.pictures import fit

NOISE = 0.5
FEW, MANY = {"data.points": 8}, {"data.points": 200}
POINTS = Choice("Points", {"8": FEW, "200": MANY})

LINE: Json = {
    "title": "Plausible lines",
    "data": {"name": "linear", "inputs": 1, "points": 8, "noise": NOISE, "offset": 0.7},
    "model": {"weights": [-0.5, 1.2]},
    "optimizer": {"learning_rate": 0.1},
    "posterior": {"noise": NOISE, "samples": 200},
    "stop": {"steps": 800},
}
NETWORK: Json = {
    "title": "Plausible networks",
    "data": {"name": "wave", "points": 8, "noise": 0.2, "split": [1, 0, 0]},
    "model": {"hidden": [8]},
    "penalty": {"l2": 0.002},
    "optimizer": {"name": "adam", "learning_rate": 0.03},
    "posterior": {"noise": 0.2},
    "stop": {"steps": 800},
}


def slope_spreads(run: Recording) -> tuple[float, float]:
    """The deviation of the sampled slopes, and the exact posterior's."""
    x = run.network.data.table.x
    slopes = run.network.committee(run.vector_at(run.last_step))[:, 0]
    return float(slopes.std()), NOISE / float(np.linalg.norm(x - x.mean()))


def slope_is_uncertain(runs: Runs) -> bool:
    sampled, exact = slope_spreads(runs[0])
    return sampled > 0.1 and abs(sampled / exact - 1) < 0.25


def band(runs: Runs) -> dict[str, float]:
    """The least and the greatest deviation of the sampled curves."""
    [run] = runs
    deviation = fit(run, run.open([run.last_step])[0], Focus())["deviation"]
    return {"narrowest": float(deviation.min()), "widest": float(deviation.max())}


LESSON = Lesson(
    place=6,
    title="Bayesian fitting",
    question="Why settle for one set of weights?",
    text=r"""
        Many lines pass plausibly through eight noisy points. Descent returns the best one, and hides the doubt. Bayes’
        rule gives *every* weight vector a probability, the *posterior*:

        $$p(\mathbf{w} \mid \text{data}) \propto p(\text{data} \mid \mathbf{w}) \; p(\mathbf{w})$$

        Take minus its logarithm, and old friends appear. Gaussian noise gives the squared error, and a Gaussian *prior*
        $p(\mathbf{w})$ gives weight decay. The bottom of the bowl is only the likeliest point.

        So roll to the bottom and then keep wandering, with random kicks, visiting each place as often as it is
        probable. Every dot on the error surface is such a *sample*, and each is a line through the data. Their slopes
        have a standard deviation of [[sampled]]. For a line it can be worked out exactly: [[exact]].

        For a network, in the second tab, sampling is all we have. It predicts the mean of the sampled curves, and their
        spread shows its doubt: [[narrowest]] where points pin them down, and up to [[widest]] away from them.
    """,
    predict="Give it 200 points. What happens to the cloud of samples?",
    answer="""
        It shrinks, roughly as one over the root of their number. With plenty of data, the single best fit says nearly
        everything.
    """,
    setups=[
        Setup(
            title="A line",
            runs=[LINE],
            panels=["surface", "data"],
            controls=[POINTS],
            claims=[
                Claim(
                    "The sampled slopes spread widely, by as much as the exact posterior says.",
                    slope_is_uncertain,
                    "With 200 points they hardly spread.",
                    MANY,
                )
            ],
            numbers=lambda runs: dict(zip(["sampled", "exact"], slope_spreads(runs[0]), strict=True)),
        ),
        Setup(
            title="A network",
            runs=[NETWORK],
            panels=["fit", "error"],
            controls=[POINTS],
            claims=[
                Claim(
                    "Somewhere the sampled curves disagree by more than the noise.",
                    lambda runs: band(runs)["widest"] > 0.2,
                    "With 200 points they agree everywhere.",
                    MANY,
                )
            ],
            numbers=band,
        ),
    ],
)
