"""The numbers behind the pictures of a window classifier. All but `overview` are about one step and one word."""

import numpy as np
from scipy.special import softmax

from engine.arrays import Floats, Integers
from engine.data.table import VALIDATION
from engine.recording import OpenStep, Recording
from engine.spec.window import WindowSpec
from engine.views import View
from engine.views.focus import Focus
from engine.views.overview import NO_DATA, descent_overview
from engine.words.learner import WindowDescent
from engine.words.losses import MarginWindow
from engine.words.model import WindowModel
from engine.words.scoring import Tally, by_class, by_entity, by_word
from engine.words.text import UNKNOWN, Text

PAGE_WORDS = 32  # about: a page holds whole sentences
SHOWN_COMPONENTS = 3


def model_of(recording: Recording) -> WindowModel:
    assert isinstance(recording.learner, WindowDescent)
    return recording.learner.model


def thresholds_at(recording: Recording, opened: OpenStep) -> Floats:
    return recording.remember(("thresholds", opened.step), lambda: [model_of(recording).thresholds(opened.weights)])[0]


def chosen_row(text: Text, focus: Focus) -> int:
    """By default the first held-out entity whose vector training never touches, or else the first of any."""
    if focus.words.word is not None:
        return min(focus.words.word, len(text.tags) - 1)
    rows = text.measured["validation"]
    interest = (text.tags[rows] >= text.first_entity) * (1 + (text.times_trained[text.entries[rows]] == 0))
    return int(rows[np.argmax(interest)])


def overview(recording: Recording) -> View:
    text, spec = model_of(recording).text, recording.experiment.spec
    assert isinstance(spec, WindowSpec)
    generated = spec.data.source == "builtin"
    words = {
        "classes": text.classes,
        "first_entity": text.first_entity,
        "generated": generated,
        "sentences": int(text.corpus.sentences[-1]) + 1,
        "vectors": "uploaded" if spec.data.vectors else "hand-placed" if generated else "random",
        "dimensions": text.vectors.shape[1],
        "coverage": float(np.mean(text.entries != UNKNOWN)),
        "first_training": int(text.training[0]),
        "first_held_out": int(text.validation[0]),
    }
    data = {**NO_DATA, "count": len(text.tags), "training": len(text.training)}
    return {**descent_overview(recording), "data": data, "words": words}


def _page(text: Text, row: int) -> tuple[list[Integers], int | None, int | None]:
    """The sentences around this row in its part of the split, and the first rows of the pages before and after."""
    rows = text.validation if text.parts[row] == VALIDATION else text.training
    starts = np.flatnonzero(np.diff(text.corpus.sentences[rows], prepend=-1))
    page_starts = starts[np.flatnonzero(np.diff(starts // PAGE_WORDS, prepend=-1))]
    page = int(np.searchsorted(rows[page_starts], row, side="right")) - 1
    first, end = np.append(page_starts, len(rows))[page : page + 2]
    sentences = np.split(rows[first:end], starts[(starts > first) & (starts < end)] - first)
    return sentences, int(rows[page_starts[page - 1]]) if page else None, int(rows[end]) if end < len(rows) else None


def _verdicts(recording: Recording, opened: OpenStep, rows: Integers) -> tuple[Floats, Floats]:
    """The scores, and what decides between the classes: probabilities, or leads over the thresholds."""
    model = model_of(recording)
    scores = model.scores(opened.weights, rows)
    leads = model.leads(scores, thresholds_at(recording, opened))
    return scores, leads if isinstance(model, MarginWindow) else softmax(leads, axis=1)


def sentences(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    text = model_of(recording).text
    row = chosen_row(text, focus)
    page, earlier, later = _page(text, row)
    rows = np.concatenate(page)
    _, verdicts = _verdicts(recording, opened, rows)
    chosen = verdicts.argmax(axis=1)
    # Under the margin O always has 0, which says nothing, so an O shows how near an entity came.
    shown = verdicts[:, text.first_entity :] if isinstance(model_of(recording), MarginWindow) else verdicts
    return {
        "word": row,
        "held_out": bool(text.parts[row] == VALIDATION),
        "earlier": earlier,
        "later": later,
        "lengths": [len(sentence) for sentence in page],
        "rows": rows,
        "words": [text.spelling(each) for each in rows],
        "tags": text.tags[rows],
        "chosen": chosen,
        "scores": shown.max(axis=1),
    }


def _spelt_window(text: Text, row: int) -> list[str | None]:
    """None stands for what lies beyond the sentence."""
    numbers = text.corpus.sentences
    places = (row + text.offsets).tolist()
    return [text.spelling(k) if 0 <= k < len(numbers) and numbers[k] == numbers[row] else None for k in places]


def one_window(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    """The chosen word's way through the model."""
    model, text = model_of(recording), model_of(recording).text
    rows = np.array([chosen_row(text, focus)])
    [entries], ([scores], [verdict]) = text.windows(rows), _verdicts(recording, opened, rows)
    view = {
        "words": _spelt_window(text, int(rows[0])),
        "unknown": entries == UNKNOWN,
        "vectors": model.vectors(opened.weights)[entries, :SHOWN_COMPONENTS],
        "times_trained": int(text.times_trained[text.entries[rows[0]]]),
        "tag": int(text.tags[rows[0]]),
        "chosen": int(verdict.argmax()),
        "scores": scores,
        "loss": float(model.losses(opened.weights, rows, scores[None])[0]),
    }
    if not isinstance(model, MarginWindow):
        return {**view, "probabilities": verdict}
    [true], [corrupt], [unit] = model.pairs(rows)
    s, s_corrupt = model.scores(opened.weights, np.array([true, corrupt]))[:, unit].tolist()
    pair = {"true": _spelt_window(text, true), "corrupt": _spelt_window(text, corrupt), "s": s, "s_corrupt": s_corrupt}
    return {**view, "thresholds": thresholds_at(recording, opened), "pair": {**pair, "tag": int(text.tags[true])}}


def tally(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    """On the held-out sentences."""
    model, text = model_of(recording), model_of(recording).text
    rows = text.measured["validation"]
    chosen = model.leads(model.scores(opened.weights, rows), thresholds_at(recording, opened)).argmax(axis=1)

    def spelt(each: Tally) -> View:
        return {**each._asdict(), "precision": each.precision, "recall": each.recall, "f1": each.f1}

    return {
        "classes": [spelt(each) for each in by_class(text, rows, chosen)],
        "words": spelt(by_word(text, rows, chosen)),
        "entities": spelt(by_entity(text, rows, chosen)),
        "measured": len(rows),
    }
