"""Unrolled, a recurrent net is a deep net whose layers share their weights, and its gradient vanishes like one's."""

from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup
from engine.recording import Recording
from engine.recurrent.views import lags
from engine.views.focus import Focus

DELAY = 30
SHORT = {"data.delay": 3}


def memory(title: str, cell: str) -> Json:
    return {
        "kind": "rnn",
        "title": title,
        "data": {"task": "memory", "delay": DELAY, "sequences": 200},
        "model": {"cell": cell, "units": 8},
        "stop": {"steps": 100},
    }


def arriving(run: Recording) -> float:
    """The share of the answer's gradient that reaches the first step, before any training."""
    norms = lags(run, run.open([0])[0], Focus())["norms"]
    return float(norms[-1] / norms[0])


def numbers(runs: Runs) -> dict[str, float]:
    tanh, lstm = runs
    return {"delay": DELAY, "tanh": arriving(tanh), "lstm": arriving(lstm)}


LESSON = Lesson(
    place=1,
    title="Recurrent networks",
    question="How deep is a network with one layer and a loop?",
    text=r"""
        A recurrent net reads one symbol at a time, and keeps a state $\mathbf{h}$ as its memory:

        $$\mathbf{h}_t = \tanh(W_\text{rec} \, \mathbf{h}_{t-1} + W_\text{in} \, \mathbf{x}_t)$$

        Draw a copy for each time step, and it is an ordinary deep network, as deep as the sequence is long, whose
        layers all share their weights. So backpropagation works as ever: go back through time, and add up each weight’s
        gradients from all its copies.

        It inherits the trouble of depth too. This net sees a bit, then distracting letters, and must give the bit back
        [[delay]] steps later. Each step back multiplies the gradient by $W_\text{rec}$ and by a slope of tanh.
        Factors below 1 make it vanish, and factors above 1 make it explode. Before training, the share that gets
        back to the bit is [[tanh]]. Learning then depends on luck.

        An *LSTM* adds a cell that is copied from step to step, multiplied only by a *forget gate*. With that gate near
        1, the share is [[lstm]]. Press Play to watch both learn.
    """,
    predict="Shorten the delay to 3. How much of the tanh net’s gradient arrives now?",
    answer="""
        Millions of times more, and it learns at once. The loss of gradient is exponential in the delay.
    """,
    setups=[
        Setup(
            runs=[memory("tanh", "tanh"), memory("LSTM", "lstm")],
            panels=["rnn-lags", "rnn-unrolled", "error"],
            controls=[Choice("Delay", {str(delay): {"data.delay": delay} for delay in (3, 10, DELAY)})],
            claims=[
                Claim(
                    "Under a millionth of the tanh net's gradient arrives, and over a thousandth of the LSTM's.",
                    lambda runs: arriving(runs[0]) < 1e-6 and arriving(runs[1]) > 1e-3,
                    "Over three steps, the tanh net's arrives too.",
                    SHORT,
                )
            ],
            numbers=numbers,
            view={"step": 0, "selected": 0},
        )
    ],
)
