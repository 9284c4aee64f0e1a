"""Neighbours settle what a word is. A hidden layer lets one word change what another means."""

from app.lessons.classification import tagger
from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup, last

# Word vectors of a single number, placed for this lesson.
ADVERBS = {"not": -1.0, "hardly": -0.5, "quite": 0.5, "very": 1.0}
ADJECTIVES = {"awful": -1.0, "bad": -0.5, "good": 0.5, "great": 1.0}
PHRASES = [[adverb, adjective] for adverb in ADVERBS.values() for adjective in ADJECTIVES.values()]

REVIEWER: Json = {
    "title": "Two words",
    "data": {
        "x": PHRASES,
        "y": ["praise" if adverb * adjective > 0 else "blame" for adverb, adjective in PHRASES],
        "names": [", ".join(ADVERBS), ", ".join(ADJECTIVES), "verdict"],
        "split": [1, 0, 0],
    },
    "model": {"hidden": [6], "activation": "tanh"},
    "optimizer": {"name": "adam", "learning_rate": 0.05},
    "batch_size": "full",
    "stop": {"steps": 200},
}
ONE_WORD, LINEAR = {"model.width": 1}, {"model.activation": "linear"}


def window_numbers(runs: Runs) -> dict[str, str]:
    alone, together = runs
    return {"alone": f"{last(alone, 'validation_f1'):.0%}", "together": f"{last(together, 'validation_f1'):.0%}"}


def neighbours_help(runs: Runs) -> bool:
    alone, together = runs
    return last(together, "validation_f1") > last(alone, "validation_f1") + 0.1


LESSON = Lesson(
    place=4,
    title="Word windows",
    question="Is “Paris” a place or a person?",
    text=r"""
        “Museums in Paris” or “Paris said”: only the neighbours tell. So give every word a vector, join the vectors of a
        *window* around the word into one input $\mathbf{x}$, and score each tag with $\mathbf{s} = W\mathbf{x}$.

        On these generated sentences, one word alone reaches a held-out F1 score of [[alone]]. (F1 is perfect only if no
        name is missed or mistagged.) Three words reach [[together]].

        Yet that score is a sum with one term for each word. Each word votes, and none can change another’s vote. That
        is enough here, but not for “not bad”: *not* must turn *bad* into praise, and *good* into blame. Words
        *interact* only through a hidden layer with a curved activation $f$:

        $$\mathbf{s} = U \, f(W\mathbf{x} + \mathbf{b})$$

        The second tab has sixteen phrases, from “not awful” to “very great”, with one number as each word’s vector.
        Hidden units respond to pairs of words, and the network judges [[judged]] of the phrases rightly.
    """,
    predict="In the second tab, make the hidden units linear. Can it still read “not bad”?",
    answer="""
        Not along with the rest. Linear layers add up to one vote for each word again, and no straight line parts praise
        from blame: this is XOR, in words.
    """,
    setups=[
        Setup(
            title="Neighbours",
            runs=[tagger("One word", 100, 0.03, 300, width=1), tagger("A window", 100, 0.03, 300, width=3)],
            panels=["word-f1", "sentences"],
            controls=[Choice("Words", {str(width): {"model.width": width} for width in (1, 3, 5)})],
            claims=[
                Claim(
                    "A window of three words tags held-out words far better than one word does.",
                    neighbours_help,
                    "Without its neighbours, it does no better.",
                    ONE_WORD,
                )
            ],
            numbers=window_numbers,
        ),
        Setup(
            title="Not bad",
            runs=[REVIEWER],
            panels=["decision", "error"],
            controls=[Choice("Units", {"tanh": {"model.activation": "tanh"}, "Linear": LINEAR})],
            claims=[
                Claim(
                    "With curved hidden units, every phrase is judged rightly.",
                    lambda runs: last(runs[0], "train_accuracy") == 1,
                    "With linear ones, some are not.",
                    LINEAR,
                )
            ],
            numbers=lambda runs: {"judged": f"{last(runs[0], 'train_accuracy'):.0%}"},
        ),
    ],
)
