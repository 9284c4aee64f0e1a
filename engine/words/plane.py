"""The word vectors in two dimensions, over the class that each place would give the chosen word."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import softmax

from engine.arrays import Floats, Integers
from engine.recording import OpenStep, Recording
from engine.views import View
from engine.views.focus import Focus
from engine.words.pictures import chosen_row, model_of, thresholds_at
from engine.words.text import UNKNOWN, Text

MOST_SHOWN = 80
GRID_EFFORT, FEWEST_CELLS, MOST_CELLS = 3e6, 12, 48  # nanoseconds; along each side
ROOM = 0.08  # around the words, as a share of their spread


@dataclass(frozen=True)
class Plane:
    entries: Integers  # the words that are shown
    rows: Integers  # for each of them, a place where it has its usual tag, held out if possible
    centre: Floats
    axes: Floats  # two rows
    reached: Floats  # the places in the plane that the words pass through

    def project(self, vectors: Floats) -> Floats:
        return (vectors - self.centre) @ self.axes.T


def _telling_rows(text: Text) -> Integers:
    """One row for each of the commonest words of each class, and for a few that only held-out sentences have."""
    rows = np.concatenate([text.validation, text.training])
    rows = rows[text.entries[rows] != UNKNOWN] if np.any(text.entries != UNKNOWN) else rows
    pairs, firsts, counts = np.unique(
        text.entries[rows] * len(text.classes) + text.tags[rows], return_index=True, return_counts=True
    )
    commonest = np.argsort(-counts, kind="stable")
    usual = commonest[np.sort(np.unique(pairs[commonest] // len(text.classes), return_index=True)[1])]
    rows = rows[firsts[usual]]
    unseen = text.times_trained[text.entries[rows]] == 0
    groups, ranks = 2 * text.tags[rows] + unseen, np.zeros(len(rows))
    for group in np.unique(groups):
        ranks[groups == group] = np.arange(np.sum(groups == group))
    return rows[np.argsort(np.where(unseen, 4 * ranks, ranks), kind="stable")[:MOST_SHOWN]]


def _plane(recording: Recording) -> Plane:
    """The vectors' own two dimensions, or the two along which the shown words differ most at the start and by now."""
    model = model_of(recording)
    rows = _telling_rows(model.text)
    entries, dimensions = model.text.entries[rows], model.text.vectors.shape[1]
    visited = np.array([model.vectors(weights)[entries] for weights in recording.path(4, readable=True)[1]])
    centre, axes = np.zeros(2), np.eye(2)
    if dimensions > 2:
        ends = np.vstack([visited[0], visited[-1]])
        centre = ends.mean(axis=0)
        axes = np.linalg.svd(ends - centre, full_matrices=False)[2][:2]
        axes *= np.sign(axes[[0, 1], abs(axes).argmax(axis=1)])[:, None]
    return Plane(entries, rows, centre, axes, (visited.reshape(-1, dimensions) - centre) @ axes.T)


def _regions(recording: Recording, opened: OpenStep, row: int, plane: Plane, ranges: Floats) -> View:
    """The chosen word's vector slides along the plane, while its neighbours' stay where they are."""
    model = model_of(recording)
    side = int(np.clip(np.sqrt(GRID_EFFORT * 1000 / model.scoring_effort(1000)), FEWEST_CELLS, MOST_CELLS))
    places = np.stack(np.meshgrid(*(np.linspace(low, high, side) for low, high in ranges)), axis=-1).reshape(-1, 2)
    window = model.vectors(opened.weights)[model.text.windows(np.array([row]))]
    x, middle = np.repeat(window, len(places), axis=0), window.shape[1] // 2
    x[:, middle] += (places - plane.project(window[0, middle])) @ plane.axes
    leads = model.leads(model.forward(opened.weights, x.reshape(len(x), -1)), thresholds_at(recording, opened))
    second, best = np.sort(softmax(leads, axis=1), axis=1)[:, -2:].T
    return {
        "side": side,
        "winners": leads.argmax(axis=1).astype(np.uint8).tobytes(),
        "certainty": np.nan_to_num(255 * (best - second)).astype(np.uint8).tobytes(),
    }


@np.errstate(all="ignore")
def vectors(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    model, text = model_of(recording), model_of(recording).text
    plane, row = _remembered_plane(recording), chosen_row(text, focus)
    rows = np.append(row, plane.rows[plane.entries != text.entries[row]])  # The chosen word comes first.
    entries = text.entries[rows]
    start, now = plane.project(text.vectors[entries]), plane.project(model.vectors(opened.weights)[entries])
    covered = np.vstack([plane.reached, start[0], now[0]])
    room = ROOM * np.where(np.ptp(covered, axis=0) > 1e-9, np.ptp(covered, axis=0), 1)
    ranges = np.column_stack([covered.min(axis=0) - room, covered.max(axis=0) + room])
    return {
        "words": [text.vocabulary[entry] for entry in entries],
        "rows": rows,
        "tags": text.tags[rows],
        "times_trained": text.times_trained[entries],
        "start": start,
        "now": now,
        "ranges": ranges,
        "regions": _regions(recording, opened, row, plane, ranges),
    }


_planes: WeakKeyDictionary[Recording, Plane] = WeakKeyDictionary()


def _remembered_plane(recording: Recording) -> Plane:
    if recording not in _planes:
        _planes[recording] = _plane(recording)
    return _planes[recording]
