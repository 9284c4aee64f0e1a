"""Two threshold units, wired by hand, let a third learn XOR."""

from app.lessons.lesson import Choice, Claim, Lesson, Runs, Setup
from app.lessons.perceptrons import converges, other_order

OR, AND, NAND, FIRST_INPUT = [1, 1, -0.5], [1, 1, -1.5], [-1, -1, 1.5], [1, 0, -0.5]
SECOND_UNITS = {"AND": AND, "NOT AND": NAND, "copy of x₁": FIRST_INPUT}


def numbers(runs: Runs) -> dict[str, float]:
    [run] = runs
    on_or, on_and, bias = run.snapshots[-1]
    return {"updates": run.last_step, "on_or": on_or, "on_and": on_and, "bias": bias}


LESSON = Lesson(
    place=5,
    title="Combining perceptrons",
    question="Can several perceptrons do what one cannot?",
    text=r"""
        One perceptron cannot compute XOR, but it can be a simpler logic gate. Give both inputs a weight of 1. With a
        bias of −0.5 the unit turns on if either input does, which is OR. With a bias of −1.5 it needs both, which is
        AND. And XOR is made of those two:

        $$\text{XOR} \; = \; \text{OR and not AND}$$

        So we wire an OR unit and an AND unit by hand, and feed their outputs to a third perceptron. It never sees the
        inputs, only what the two *hidden* units make of them. To it, (0, 1) and (1, 0) look the same, and the three
        cases that remain are easy to separate.

        It learns in [[updates]] updates, and ends with a weight of [[on_or]] on OR, [[on_and]] on AND and a bias of
        [[bias]]. In data space each hidden unit draws one line, and the output picks the stripe between them. With
        more lines you could fence in a polygon, and with another layer join polygons into any shape.

        But we chose the hidden units ourselves. The perceptron’s rule needs a target for the unit that it trains, and
        the data gives none for a hidden one.
    """,
    predict="Replace the AND unit by its opposite, and then by a copy of x₁. Can the output still learn XOR?",
    answer="""
        With the opposite, yes: its weight changes sign. With the copy, no: two cases now look the same, but need
        different answers.
    """,
    setups=[
        Setup(
            runs=[
                {
                    "kind": "perceptron",
                    "title": "Output learned",
                    "data": {"name": "xor", "split": [1, 0, 0]},
                    "model": {"wired": [OR, AND]},
                    "stop": {"steps": 200},
                }
            ],
            panels=["wiring", "boundary"],
            view={"columns": True},
            controls=[Choice("Unit 2", {name: {"model.wired": [OR, unit]} for name, unit in SECOND_UNITS.items()})],
            claims=[
                Claim(
                    "On top of OR and AND, a perceptron learns XOR.",
                    converges,
                    "On top of OR and a copy of one input, it cannot.",
                    {"model.wired": [OR, FIRST_INPUT]},
                )
            ],
            numbers=numbers,
            reseeded=other_order,
        )
    ],
)
