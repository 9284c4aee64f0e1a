"""Features learned without labels make a few labels go further."""

from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup, Slider, last
from engine.boltzmann.stack import Stack
from engine.recording import Recording

HIDDEN, PRETRAINING, STEPS = [64, 32], 2000, 5000
SOON = 20


def stack(title: str, pretraining: int, rate: float) -> Json:
    return {
        "kind": "boltzmann",
        "machine": "stack",
        "title": title,
        "data": {"name": "digits"},
        "model": {"hidden": HIDDEN},
        "pretraining": {"steps": pretraining},
        "fine_tuning": {"labels": 50, "learning_rate": rate},
        "stop": {"steps": STEPS},
    }


def accuracy_soon(run: Recording) -> float:
    """After the first few updates with labels."""
    assert isinstance(run.learner, Stack)
    return run.open([run.learner.tuning_from + SOON])[0].metrics["validation_accuracy"]


def numbers(runs: Runs) -> dict[str, float | str]:
    random, pretrained = runs
    assert isinstance(pretrained.learner, Stack)
    return {
        "images": len(pretrained.learner.patterns),
        "random_soon": f"{accuracy_soon(random):.0%}",
        "pretrained_soon": f"{accuracy_soon(pretrained):.0%}",
        "random": f"{last(random, 'validation_accuracy'):.0%}",
        "pretrained": f"{last(pretrained, 'validation_accuracy'):.0%}",
    }


def has_a_head_start(runs: Runs) -> bool:
    random, pretrained = runs
    return accuracy_soon(pretrained) > accuracy_soon(random) + 0.15


LESSON = Lesson(
    place=7,
    title="Pre-training",
    question="What can be learned before any label is seen?",
    text=r"""
        Labels are dear, and raw data is cheap. Here are [[images]] images of digits, and only 50 have a label.

        *Pre-training* uses all of them. The first layer learns to model the images themselves, by making them probable,
        as a [Boltzmann machine](boltzmann) does. The second then models the first one’s activities. Only after
        that does *fine-tuning* bring in the labels:

        $$\text{first } \max \sum \log p(\mathbf{x}), \quad \text{then } \max \sum \log p(t \mid \mathbf{x})$$

        The bet is that features which explain the images, like those in “Filters”, also tell the digits apart. Then the
        labels need only name what the network already sees.

        After 20 updates with labels, the pre-trained network gets [[pretrained_soon]] of held-out digits right, and one
        from random weights [[random_soon]]. Most of that lead is a head start, paid for by the updates before it. In
        the end they reach [[pretrained]] and [[random]]. Such a gap is typical here, but small enough to vary with the
        seed.
    """,
    predict="Cut pre-training to 20 updates a layer. Is a little better than none?",
    answer="""
        No, it is worse. The weights are still tiny and hold no features, so fine-tuning first has to cross a long
        plateau.
    """,
    setups=[
        Setup(
            runs=[stack("Random start", 0, 1), stack("Pre-trained", PRETRAINING, 0.3)],
            panels=["boltzmann-race", "boltzmann-filters", "boltzmann-reconstructions"],
            controls=[
                Choice("Pre-training", {f"{steps:,}": {"pretraining.steps": steps} for steps in (0, 20, PRETRAINING)}),
                Slider("seed", "Seed", 0, 20, 1, every_run=True),
            ],
            claims=[
                Claim(
                    "After 20 updates with labels, the pre-trained network is far ahead on held-out digits.",
                    has_a_head_start,
                    "After only 20 updates of pre-training, it is not.",
                    [{"stop.steps": 100}, {"stop.steps": 100, "pretraining.steps": 20}],
                )
            ],
            numbers=numbers,
        )
    ],
)
