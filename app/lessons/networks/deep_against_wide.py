"""What depth buys: a better fit from as many weights, by features that build on features."""

import numpy as np

from app.lessons.lesson import Changes, Choice, Claim, Json, Lesson, Runs, Setup, last
from engine.network.layout import rows_of

SPIRAL: Changes = {"data.name": "spiral", "data.noise": 0}
PLANE: Changes = {"data.name": "plane", "data.noise": 0.3}


def on_spiral(hidden: list[int], activation: str = "relu") -> Json:
    return {
        "title": f"{len(hidden)} × {hidden[0]} units",
        "data": {"name": "spiral", "points": 400, "noise": 0, "scale": "standardize"},
        "model": {"hidden": hidden, "activation": activation},
        "optimizer": {"name": "adam", "learning_rate": 0.02, "schedule": {"name": "cosine"}},
        "batch_size": 32,
        "stop": {"steps": 2500},
    }


def sizes_and_errors(runs: Runs) -> dict[str, float]:
    *_, wide, deep = runs
    return {"wide_size": wide.learner.size, "deep_size": deep.learner.size, "wide": last(wide), "deep": last(deep)}


def deep_fits_better(runs: Runs) -> bool:
    errors = [last(run) for run in runs]
    return all(deep < wide / 3 for wide, deep in zip(errors[::2], errors[1::2], strict=True))


def separable(runs: Runs) -> dict[str, float]:
    """For the inputs and each hidden layer, the percentage of examples that a least-squares plane there gets right."""
    [run] = runs
    model, examples, count = run.network.model, run.network.data.training, run.network.rows
    sheet, sides = model.trace(examples, run.weights_at(run.last_step), np.arange(count)), examples.targets[:, 0] - 0.5
    shares = {}
    for depth, layer in enumerate(model.layers):
        X = np.column_stack([sheet.activities[rows_of(layer)[0]].T, np.ones(count)])
        shares[f"layer_{depth}"] = round(100 * np.mean(X @ np.linalg.lstsq(X, sides)[0] * sides > 0))
    return shares


def layers_untangle(runs: Runs) -> bool:
    _, first, second, third = separable(runs).values()
    return first <= second <= third and third >= max(95, first + 10)


LESSON = Lesson(
    place=7,
    title="Deep against wide",
    question="If one layer is enough, why go deep?",
    text=r"""
        Because “enough” says nothing of the cost. On this spiral, one layer of 80 units has [[wide_size]] weights and
        ends at a training error of [[wide]]. Three layers of 11 have [[deep_size]] weights and end at [[deep]]. In the
        smaller pair, too, the deep one fits more closely, though not always on held-out points.

        In a wide network each ReLU unit adds one straight crease to the picture. In a deep one, each layer works on
        what the layer below has made:

        $$\mathbf{h}_{l+1} = f(W_l \, \mathbf{h}_l + \mathbf{b}_l)$$

        It folds a sheet that is already folded, so one unit can add several creases.

        Open “Layer by layer”, where the units are tanh. In the diagram, the first layer’s features are straight edges.
        The second layer combines them into curves, and the third into pieces of spiral. Nobody designed these.

        A flat boundary, fitted by least squares, sorts [[layer_0]]% of the raw inputs rightly. The first layer only
        supplies parts, and gives [[layer_1]]%. The second gives [[layer_2]]%, and the third [[layer_3]]%. Go through
        the layers in the Hidden view, and watch the two arms come apart.
    """,
    predict="In the first tab, swap the spiral for a tilted plane with noise. Does depth still win?",
    answer="""
        No. A plane needs no folds, so all four end near the error of the noise. Depth pays when the target has
        structure to reuse.
    """,
    setups=[
        Setup(
            title="Deep or wide",
            runs=[on_spiral(hidden) for hidden in ([44], [8] * 3, [80], [11] * 3)],
            panels=["decision", "scaling"],
            controls=[Choice("Data", {"Spiral": SPIRAL, "Noisy plane": PLANE})],
            claims=[
                Claim(
                    "With no more weights, three layers end below a third of one layer’s error.",
                    deep_fits_better,
                    "On a noisy plane they do not.",
                    PLANE,
                )
            ],
            numbers=sizes_and_errors,
            view={"options": {"scaling": {"size": "weights"}}},
        ),
        Setup(
            title="Layer by layer",
            runs=[on_spiral([11] * 3, "tanh")],
            panels=["network", "hidden", "decision"],
            view={"columns": True},
            controls=[Choice("Weights", {"Trained": {"stop.steps": 2500}, "Left at random": {"stop.steps": 0}})],
            claims=[
                Claim(
                    "The classes get more separable from layer to layer, and almost wholly so in the last.",
                    layers_untangle,
                    "In an untrained network they do not.",
                    {"stop.steps": 0},
                )
            ],
            numbers=separable,
        ),
    ],
)
