"""Stacked linear layers are one linear layer in disguise."""

from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup, last


def on_moons(title: str, hidden: list[int]) -> Json:
    return {
        "title": title,
        "data": {"name": "moons", "points": 200},
        "model": {"hidden": hidden, "activation": "linear"},
        "optimizer": {"learning_rate": 0.1},
        "batch_size": "full",
        "stop": {"steps": 1500},
    }


def numbers(runs: Runs) -> dict[str, float]:
    neuron, stack = runs
    return {"few": neuron.learner.size, "many": stack.learner.size, "neuron": last(neuron), "stack": last(stack)}


def stack_ends_where_the_neuron_does(runs: Runs) -> bool:
    neuron, stack = runs
    return abs(last(stack) / last(neuron) - 1) < 0.01


LESSON = Lesson(
    place=1,
    title="Linear layers stay linear",
    question="Do more layers make a stronger network?",
    text=r"""
        One neuron can only draw a straight boundary, and no straight line parts these two arcs. So put three hidden
        layers of six units in front of it. For now the hidden units are *linear*: each passes its weighted sum on as
        it is.

        The network has [[many]] weights, and the single neuron has [[few]]. Train both. The neuron’s error ends at
        [[neuron]], the network’s at [[stack]], and both draw the same straight line.

        Write two linear layers down, one inside the other, and multiply out:

        $$W_2 (W_1 \mathbf{x} + \mathbf{b}_1) + \mathbf{b}_2
        = (W_2 W_1) \, \mathbf{x} + (W_2 \mathbf{b}_1 + \mathbf{b}_2)$$

        That is one layer, with the matrix $W_2 W_1$ and a new bias. The same step swallows a third layer, and a
        hundredth. Whatever the stack can compute, one layer can compute too. The extra weights change the route that
        learning takes, as the error curves show, but not where it can arrive.

        Look at the small pictures in the diagram: every unit, however deep, is just another tilted plane. For depth to
        pay, something between the layers has to bend.
    """,
    predict="A ReLU unit is linear too, except that it turns negative sums into zero. Is that one bend enough?",
    answer="""
        Yes. The layers no longer multiply out. The boundary is now made of straight pieces, which follow the gap
        between the arcs. With tanh it is a smooth curve.
    """,
    setups=[
        Setup(
            runs=[on_moons("One neuron", []), on_moons("Three hidden layers", [6, 6, 6])],
            panels=["decision", "network", "error"],
            view={"columns": True},
            controls=[
                Choice(
                    "Units",
                    {name: {"model.activation": name.lower()} for name in ("Linear", "ReLU", "tanh")},
                ),
            ],
            claims=[
                Claim(
                    "Three linear hidden layers end at the error of a single neuron.",
                    stack_ends_where_the_neuron_does,
                    "With ReLU units they do not.",
                    {"model.activation": "relu"},
                )
            ],
            numbers=numbers,
        )
    ],
)
