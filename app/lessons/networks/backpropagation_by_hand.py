"""One example through a network of three units, forward and back."""

from app.lessons.lesson import Choice, Claim, Lesson, Runs, Setup, Slider
from engine.views.backprop import one_example
from engine.views.focus import Focus


def numbers(runs: Runs) -> dict[str, float]:
    [run] = runs
    found = one_example(run, run.open([0])[0], Focus())
    hidden, output = found["layers"]
    return {
        "output": output["activities"][0],
        "output_delta": output["deltas"][0],
        "weight": found["outgoing"][0],
        "slope": hidden["slopes"][0],
        "delta": hidden["deltas"][0],
        "gradient": found["gradient"][0],
        "numerical": found["numerical"][0],
    }


def blame_reaches_the_hidden_unit(runs: Runs) -> bool:
    found = numbers(runs)
    by_hand = found["slope"] * found["weight"] * (found["output"] - 1)
    return abs(by_hand) > 1e-4 and all(abs(found[way] - by_hand) < 1e-8 for way in ("gradient", "numerical"))


LESSON = Lesson(
    place=3,
    title="Backpropagation by hand",
    question="How does a hidden unit learn, without a target?",
    text=r"""
        Nobody tells a hidden unit what it should have said. But we can work out how fast the error changes with its
        weighted sum $z$. Call that $\delta = \partial E / \partial z$.

        **Forward.** The first example is $\mathbf{x} = (1, -1)$, with the target 1. Two tanh units feed a linear
        output, which says [[output]]. With $E = \frac{1}{2} (y - t)^2$, the output’s $\delta$ is $y - t$, or
        [[output_delta]].

        **Back.** A hidden unit $j$ affects the error only through the units $k$ above it. So the chain rule gathers
        their $\delta$, each through its weight, and multiplies by the unit’s own slope:

        $$\delta_j = f'(z_j) \sum_k w_{kj} \, \delta_k \qquad \frac{\partial E}{\partial w_{ji}} = \delta_j \, x_i$$

        The first hidden unit has the slope [[slope]] and the outgoing weight [[weight]], so its $\delta$ is [[delta]].
        Its first input is 1, so that weight’s gradient is [[gradient]] too.

        **Check.** Nudge that weight up and down, and watch the error: its slope comes out as [[numerical]].

        Go through the stages with the arrows in the Backpropagation panel, and work out the second unit on paper before
        you look. One sweep back gives every gradient in the network.
    """,
    predict="Start with all weights at zero. What δ do the hidden units get?",
    answer="""
        Zero, because blame travels back through the weights. The hidden activities are zero too, so the weights above
        them get no gradient either, and only the output’s bias can learn. That is why networks start at random.
    """,
    setups=[
        Setup(
            runs=[
                {
                    "title": "Exclusive or",
                    "data": {"x": [[1, -1], [-1, 1], [1, 1], [-1, -1]], "y": [1, 1, 0, 0], "task": "regression"},
                    "model": {"hidden": [2], "init": "xavier"},
                    "optimizer": {"learning_rate": 0.3},
                    "batch_size": 1,
                    "shuffle": False,
                    "stop": {"steps": 400},
                }
            ],
            panels=["network", "backprop"],
            controls=[
                Choice("Start", {"Random": {"model.init": "xavier"}, "All zero": {"model.init": "zeros"}}),
                Slider("seed", "Seed", low=0, high=20, step=1),
            ],
            claims=[
                Claim(
                    "The chain rule gives a hidden weight a gradient, which nudging the weight confirms.",
                    blame_reaches_the_hidden_unit,
                    "With all weights at zero, none reaches it.",
                    {"model.init": "zeros"},
                )
            ],
            numbers=numbers,
            view={"step": 0, "options": {"backprop": {"stage": 3}}},
        )
    ],
)
