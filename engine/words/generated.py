"""The built-in text, generated from templates, and its two-dimensional vectors, which are placed by hand.

They are made to show two things. "Paris" is a place or a person, and only its neighbours tell which. And "television"
starts between "TV" and "telly" but is in held-out sentences only, so retraining moves those two and leaves it behind.
Real vectors would not do: in GloVe 6B 50d, the cosine of "tv" and "telly" is 0.28.
"""

import numpy as np

from engine.arrays import Flags
from engine.randomness import Stream, generator
from engine.words.files import OUTSIDE, Corpus, Sentence, Vectors, corpus_of

UNSEEN = "television"

Point = tuple[float, float]
DEVICES: dict[str, Point] = {"TV": (-1.25, -0.2), "telly": (-1.2, -0.55)}
THINGS: dict[str, Point] = {"sofa": (-0.7, -1.3), "lamp": (-0.45, -1.5), "table": (-0.3, -1.1)}
PLACES: dict[str, Point] = {"London": (-0.45, 1.75), "Cairo": (0.0, 1.95), "Lima": (0.3, 1.65)}
PEOPLE: dict[str, Point] = {"Maria": (1.8, -0.1), "Omar": (1.95, -0.5), "Mei": (1.6, -0.8)}
EITHER: dict[str, Point] = {"Paris": (1.0, 1.15), "Jordan": (1.25, 0.9), "Victoria": (1.4, 0.6)}
OTHERS: dict[str, Point] = {
    UNSEEN: (-1.225, -0.375),
    "in": (-0.3, 0.8),
    "to": (0.0, 0.7),
    "near": (-0.55, 0.65),
    "said": (0.8, -0.35),
    "sold": (0.6, -0.55),
    "bought": (0.75, -0.7),
    "moved": (0.45, -0.8),
    "the": (-0.1, -0.1),
    "a": (0.1, -0.3),
    "we": (0.35, 0.0),
    "museums": (-0.6, 0.25),
    "are": (0.15, 0.25),
    "is": (-0.2, 0.3),
    "amazing": (-0.35, 0.05),
    "new": (-0.3, -0.35),
    "broken": (-0.05, -0.6),
}
PLACED = DEVICES | THINGS | PLACES | PEOPLE | EITHER | OTHERS
PLACED_VECTORS = Vectors(list(PLACED), np.array(list(PLACED.values())))

# For each slot of a template, the words that can fill it and their tags. Nothing around a device gives it away.
SLOTS = {
    "THING": [*((word, "B-DEVICE") for word in DEVICES), *((word, OUTSIDE) for word in THINGS)],
    "PLACE": [(word, "B-PLACE") for word in PLACES | EITHER],
    "PERSON": [(word, "B-PERSON") for word in PEOPLE | EITHER],
}
TEMPLATES = [
    "PERSON bought a new THING in PLACE",
    "PERSON said the THING is broken",
    "we sold the THING near PLACE",
    "the new THING is amazing",
    "PERSON sold a broken THING",
    "museums in PLACE are amazing",
    "PERSON moved to PLACE",
    "PERSON said museums near PLACE are new",
]


def generate(held_out: Flags, seed: int) -> Corpus:
    """A sentence for each flag. The first that is held out, and every fifth after it, is about a television."""
    random, with_unseen = generator(seed, Stream.INPUTS), set(np.flatnonzero(held_out)[::5].tolist())
    with_things = [template for template in TEMPLATES if "THING" in template]

    def sentence(templates: list[str], slots: dict[str, Sentence]) -> Sentence:
        choices = [slots.get(word, [(word, OUTSIDE)]) for word in templates[random.integers(len(templates))].split()]
        return [each[int(draw * len(each))] for each, draw in zip(choices, random.random(len(choices)), strict=True)]

    unseen = SLOTS | {"THING": [(UNSEEN, "B-DEVICE")]}
    return corpus_of(
        [
            sentence(with_things, unseen) if k in with_unseen else sentence(TEMPLATES, SLOTS)
            for k in range(len(held_out))
        ]
    )
