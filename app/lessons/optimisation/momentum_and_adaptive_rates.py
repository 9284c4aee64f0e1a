"""Two ways along a ravine: remember the gradients, or give each weight its own rate."""

from app.lessons.lesson import Changes, Choice, Claim, Json, Lesson, Runs, Setup, Slider, last

ALONG = {"expression": "x^2 + 100*y^2", "start": [-4, 1]}
DIAGONAL = {"expression": "(x + y)^2/2 + 50*(x - y)^2", "start": [-3.54, -2.12]}  # the same, turned by 45°


def in_ravine(title: str, **optimizer: object) -> Json:
    return {"kind": "function", "title": title, **ALONG, "optimizer": optimizer, "stop": {"steps": 60}}


PLAIN = in_ravine("Plain descent", learning_rate=0.009)


def far_below_plain_descent(runs: Runs) -> bool:
    plain, other = runs
    return last(other) < last(plain) / 30


def other_start(seed: int) -> Changes:
    return {"start": [-4 + 0.2 * seed, 1 + 0.15 * seed]}


LESSON = Lesson(
    place=3,
    title="Momentum and adaptive rates",
    question="How do you get along a ravine quickly?",
    text=r"""
        This ravine curves 100 times more sharply across than along. The walls limit the rate, so plain descent
        zig-zags, then creeps, and ends at [[plain]].

        **Momentum** keeps a velocity, a fading sum of past gradients $g$:

        $$v \leftarrow \beta v + g \qquad \Delta w = -\varepsilon v$$

        Across the ravine the gradient keeps changing sign, and cancels. Along it the gradient always points the same
        way, and builds up to $1 / (1 - \beta)$ times its size. At the same rate, with $\beta = 0.8$, the error ends at
        [[momentum]].

        **Adaptive rates** give each weight its own step. RMSprop keeps a running mean $s$ of each weight’s squared
        gradient, and divides by its root:

        $$s \leftarrow \alpha s + (1 - \alpha) g^2 \qquad \Delta w = -\varepsilon \, g / \sqrt{s}$$

        Steep weights are slowed and shallow ones sped up, so the run heads for the minimum, and ends at [[adaptive]].
        This helps most where weights differ in scale, as those of a deep network’s layers do. *Adam* combines both
        ideas: a velocity, divided by $\sqrt{s}$.
    """,
    predict="Is β = 0.99 better still? In the second tab, does RMSprop keep its lead if the ravine runs diagonally?",
    answer="""
        Neither. With so little friction the run swings to and fro for a long time. In a diagonal ravine both weights
        are steep, so RMSprop slows both, and creeps along the floor too.
    """,
    setups=[
        Setup(
            title="Momentum",
            runs=[PLAIN, in_ravine("Momentum", name="momentum", learning_rate=0.009, momentum=0.8)],
            panels=["terrain", "error"],
            controls=[Slider("optimizer.momentum", low=0, high=0.99, step=0.01)],
            claims=[
                Claim(
                    "At the same rate, momentum ends over 30 times lower than plain descent.",
                    far_below_plain_descent,
                    "With β = 0.99 it does not.",
                    [{}, {"optimizer.momentum": 0.99}],
                )
            ],
            numbers=lambda runs: {"plain": last(runs[0]), "momentum": last(runs[1])},
            reseeded=other_start,
        ),
        Setup(
            title="Adaptive rates",
            runs=[PLAIN, in_ravine("RMSprop", name="rmsprop", learning_rate=0.07)],
            panels=["terrain", "error"],
            controls=[Choice("Ravine", {"Along x": ALONG, "Diagonal": DIAGONAL})],
            claims=[
                Claim(
                    "RMSprop ends over 30 times lower than plain descent.",
                    far_below_plain_descent,
                    "In a diagonal ravine it does not.",
                    {"expression": DIAGONAL["expression"]},
                )
            ],
            numbers=lambda runs: {"adaptive": last(runs[1])},
            reseeded=other_start,
        ),
    ],
)
