"""Retraining moves the vectors of the training words, and leaves their unseen synonym behind."""

from app.lessons.classification import tagger
from app.lessons.lesson import Choice, Claim, Lesson, Runs, Setup, last
from engine.recording import Recording
from engine.views.focus import Focus
from engine.words.pictures import one_window

FROZEN = {"model.retrain": False}


def belief_in_device(run: Recording) -> float:
    """In the window that the panels open with: that of the first held-out “television”."""
    window = one_window(run, run.open([run.last_step])[0], Focus())
    return float(window["probabilities"][window["tag"]])


def numbers(runs: Runs) -> dict[str, float | str]:
    frozen, retrained = runs
    return {
        "frozen_loss": last(frozen),
        "retrained_loss": last(retrained),
        "frozen": f"{belief_in_device(frozen):.0%}",
        "retrained": f"{belief_in_device(retrained):.0%}",
    }


def fits_better_but_loses_the_synonym(runs: Runs) -> bool:
    frozen, retrained = runs
    return last(retrained) < last(frozen) and belief_in_device(retrained) < 0.5 < belief_in_device(frozen)


LESSON = Lesson(
    place=5,
    title="Retraining word vectors",
    question="Should the word vectors learn too?",
    text=r"""
        Word vectors usually come ready-made from a huge text, with similar words close together. They are only numbers,
        so backpropagation can adjust them to your task as well:

        $$\Delta \mathbf{x}_{\text{word}} = -\varepsilon \, \frac{\partial E}{\partial \mathbf{x}_{\text{word}}}$$

        But a word that is in no training sentence has no gradient. It stays where it was.

        In this toy text, “TV” and “telly” are tagged as devices. “Television” was placed between them, and occurs only
        in held-out sentences. With frozen vectors it shares their fate: the model is [[frozen]] sure that it is a
        device.

        Retraining fits the training text better, with a loss of [[retrained_loss]] against [[frozen_loss]]. Press Play
        to see how. “TV” and “telly” move away from the other words, the boundary follows them, and “television” is left
        behind. The belief that it is a device ends at [[retrained]].

        This is a risk, and no law: it depends on where the words happen to move. The more of the vocabulary your
        training text covers, the safer retraining is.
    """,
    predict="Select the run with frozen vectors. Which side of the boundary is “television” on?",
    answer="""
        With the devices. Nothing has moved, so a boundary that takes in “TV” and “telly” takes in the word between them
        too.
    """,
    setups=[
        Setup(
            runs=[tagger("Frozen", 300, 0.01, 1000), tagger("Retrained", 300, 0.01, 1000, retrain=True)],
            panels=["word-vectors", "one-window", "error"],
            view={"columns": True},
            controls=[Choice("Words", {str(width): {"model.width": width} for width in (1, 3, 5)}, every_run=True)],
            claims=[
                Claim(
                    "Retraining lowers the training loss, but loses “television”, which frozen vectors get right.",
                    fits_better_but_loses_the_synonym,
                    "With frozen vectors, nothing is lost.",
                    FROZEN,
                )
            ],
            numbers=numbers,
        )
    ],
)
