"""Two ways to lose the gradient: large starting weights, and many layers of small slopes."""

import numpy as np

from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup, Slider, last
from engine.views.history import layer_history


def on_circle(title: str, model: Json, **training: object) -> Json:
    return {
        "title": title,
        "data": {"name": "circle", "points": 200},
        "model": model,
        "optimizer": {"learning_rate": 0.1},
        "stop": {"steps": 800},
        **training,
    }


def saturation(runs: Runs) -> dict[str, float]:
    [run] = runs
    shares = np.array(layer_history(run)["saturated"])[:-1, 0]
    return {"saturated": round(100 * shares.mean()), "large": last(run)}


def saturates_and_learns_badly(runs: Runs) -> bool:
    found = saturation(runs)
    return found["saturated"] > 50 and found["large"] > 0.25


def vanishing(runs: Runs) -> dict[str, float]:
    [run] = runs
    first, *_, top = (norms[0] for norms in layer_history(run)["gradient_norm"])
    return {"ratio": float(f"{top / first:.2g}"), "deep": last(run)}


def vanishes_and_learns_nothing(runs: Runs) -> bool:
    found = vanishing(runs)
    return found["ratio"] > 100 and found["deep"] > 0.65


LESSON = Lesson(
    place=5,
    title="Saturation and vanishing gradients",
    question="Where does the gradient get lost?",
    text=r"""
        On its way back, the gradient is multiplied at every layer by weights and by a slope:

        $$\delta_j = f'(z_j) \sum_k w_{kj} \, \delta_k$$

        A unit whose slope is near zero passes almost nothing on. That happens in two ways.

        **Large weights.** The first network starts with 20 times the usual weights. Its sums are huge, so its tanh
        units sit on their flat ends: [[saturated]]% of them are *saturated* for nearly every example. In the diagram
        they are hard steps. Only the few examples right on a step can move it, and they move it wildly. The error ends
        at [[large]], where a coin toss has $\ln 2 \approx 0.69$. The cure is to start with weights of about
        $1 / \sqrt{n}$ for a unit with $n$ inputs.

        **Many layers.** The second network starts that way, but has six layers of sigmoid units. A sigmoid’s slope is
        at most $1/4$, and six such factors leave $1/4096$. In the Layers panel the gradients start as a staircase:
        the first layer’s is [[ratio]] times smaller than the last’s. The top layers soon learn to say “fifty-fifty”.
        The early ones hardly move, so the error stays at [[deep]].
    """,
    predict="Bring the start scale down to 1. Then, under “Many layers”, try tanh, whose steepest slope is 1.",
    answer="""
        Both networks now learn the circle. At scale 1 the units start on their steep parts. With tanh or ReLU the
        factors stay near 1, so all layers start with gradients of a similar size.
    """,
    setups=[
        Setup(
            title="Large weights",
            runs=[on_circle("Two tanh layers", {"hidden": [8, 8], "init_scale": 20})],
            panels=["network", "layers", "error"],
            controls=[Slider("model.init_scale", low=0.1, high=30)],
            claims=[
                Claim(
                    "Large starting weights saturate most units, and the error stays high.",
                    saturates_and_learns_badly,
                    "Weights of the usual size do not.",
                    {"model.init_scale": 1},
                )
            ],
            numbers=saturation,
            view={"columns": True, "options": {"layers": {"measure": "saturated"}}},
        ),
        Setup(
            title="Many layers",
            runs=[
                on_circle(
                    "Six layers", {"hidden": [6] * 6, "activation": "sigmoid"}, batch_size="full", stop={"steps": 300}
                )
            ],
            panels=["layers", "decision", "error"],
            controls=[
                Choice("Units", {name: {"model.activation": name.lower()} for name in ("Sigmoid", "tanh", "ReLU")})
            ],
            claims=[
                Claim(
                    "Under six sigmoid layers the gradient shrinks over a hundredfold, and nothing is learned.",
                    vanishes_and_learns_nothing,
                    "Under six tanh layers it does not.",
                    {"model.activation": "tanh"},
                )
            ],
            numbers=vanishing,
        ),
    ],
)
