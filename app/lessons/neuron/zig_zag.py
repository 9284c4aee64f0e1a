"""Batch descent crosses the contours at right angles, and online learning zig-zags between the examples' lines."""

import numpy as np

from app.lessons.lesson import Changes, Claim, Lesson, Runs, Setup, Slider
from app.lessons.neuron import distances, updates_to_arrive
from engine.arrays import Floats
from engine.recording import Recording

SHARED = {
    "data": {"name": "linear", "seed": 38, "points": 6, "noise": 0},
    "model": {"bias": False, "weights": [-2.4, 1.2]},
    "shuffle": False,
    "stop": {"steps": 60},
}


def angles_off_downhill(run: Recording) -> Floats:
    """In degrees, for each of the first twelve updates."""
    path = run.snapshots[:13]
    downhill = np.array([-run.descent.objective_at(0).gradient(w) for w in path[:-1]])
    as_complex = np.array([1, 1j])
    return np.asarray(abs(np.angle((np.diff(path, axis=0) @ as_complex) / (downhill @ as_complex), deg=True)))


def numbers(runs: Runs) -> dict[str, float]:
    batch, online = runs
    examples = len(batch.network.data.training.inputs)
    return {
        "examples": examples,
        "angle": round(angles_off_downhill(online).mean()),
        "batch": updates_to_arrive(batch),
        "seen": examples * updates_to_arrive(batch),
        "online": updates_to_arrive(online),
    }


def only_batch_goes_straight_downhill(runs: Runs) -> object:
    batch, online = runs
    return angles_off_downhill(batch).max() < 1e-6 and angles_off_downhill(online).mean() > 15


def other_start_and_order(seed: int) -> Changes:
    return {"seed": seed, "shuffle": True, "model.weights": None}


LESSON = Lesson(
    place=4,
    title="Batch and online",
    question="Why does online learning zig-zag?",
    text=r"""
        *Batch* learning looks at all [[examples]] examples, averages what they ask for, and then moves. That average
        points straight downhill, so its path crosses every contour at a right angle.

        *Online* learning moves after each example. One example is content with any weights for which
        $\mathbf{w} \cdot \mathbf{x} = t$, and those weights form a straight line, drawn across the contours. The
        delta rule

        $$\Delta \mathbf{w} = \varepsilon \, (t - y) \, \mathbf{x}$$

        moves along $\mathbf{x}$, which is at a right angle to that line. So each update heads directly for the line of
        the example in hand, and ignores all the others. The next example pulls towards its own line, and the path
        zig-zags. Step with the arrow keys, and watch the lit line change.

        These steps are poorly aimed: the first dozen are on average [[angle]]° away from downhill. But they are cheap.
        To go 99% of the way, batch learning takes [[batch]] updates, and so looks at [[seen]] examples. Online
        learning looks at [[online]].

        Here the targets have no noise, so all the lines meet in one point, at the bottom of the bowl.
    """,
    predict="Add noise to the targets. Does online learning still come to rest?",
    answer="""
        No. The lines no longer meet, so some example always pulls. It keeps circling the bottom, more tightly at a
        lower rate. Batch learning still settles.
    """,
    setups=[
        Setup(
            runs=[
                {"title": "Batch", **SHARED, "batch_size": "full", "optimizer": {"learning_rate": 0.3}},
                {"title": "Online", **SHARED, "batch_size": 1, "optimizer": {"learning_rate": 0.35}},
            ],
            panels=["surface", "error"],
            controls=[Slider("data.noise"), Slider("optimizer.learning_rate", low=0.01, high=1)],
            claims=[
                Claim(
                    "Batch updates go straight downhill, and online ones do not.",
                    only_batch_goes_straight_downhill,
                    "Given all the examples at once, the second run goes straight downhill too.",
                    {"batch_size": "full"},
                ),
                Claim(
                    "Without noise, online learning stays at the bottom.",
                    lambda runs: distances(runs[1])[-6:].max() < 0.01,
                    "With noise it keeps moving.",
                    {"data.noise": 0.5},
                ),
            ],
            numbers=numbers,
            view={"step": 5},
            reseeded=other_start_and_order,
        )
    ],
)
