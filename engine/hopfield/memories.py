"""From a spec to the patterns that are stored and the cue that recall starts from."""

from math import isqrt
from typing import Any

import numpy as np

from engine.arrays import Flags, Floats
from engine.data.patterns import MARKS, read_pattern
from engine.errors import at_most, require
from engine.hopfield.pictures import PICTURES, SIDE, USUAL
from engine.randomness import Stream, generator
from engine.spec.fields import filled
from engine.spec.hopfield import MAX_UNITS, HopfieldSpec

USUAL_NOISE = 0.25
USUAL_SWEEPS = 50


def _read(pattern: Any, field: str) -> Flags:
    if isinstance(pattern, str) and pattern.isalpha() and not set(pattern) <= set(MARKS):
        require(pattern in PICTURES, field, f"there is no picture {pattern[:40]!r}: choose from {', '.join(PICTURES)}")
        pattern = PICTURES[pattern]
    return read_pattern(pattern, field)


def _fitted(pattern: Any, shape: list[int], field: str) -> Flags:
    """Flat. A single row with the right number of units suits any shape."""
    units = _read(pattern, field)
    fits = list(units.shape) == shape or units.shape == (1, shape[0] * shape[1])
    has = "{}×{}".format(*units.shape)
    require(fits, field, f"expected {shape[0]}×{shape[1]} units (rows × columns), like the net, not {has}")
    return units.ravel()


def _shape(spec: HopfieldSpec) -> list[int]:
    """That of the first pattern. A single row whose length is a square is folded into one."""
    if spec.shape:
        return spec.shape
    if spec.weights:
        return [1, len(spec.weights)]
    rows, columns = _read(spec.patterns[0], "patterns.0").shape if spec.patterns else (SIDE, SIDE)
    return [isqrt(columns)] * 2 if rows == 1 and isqrt(columns) ** 2 == columns else [rows, columns]


def _check_weights(rows: list[list[float]], units: int) -> None:
    require(len(rows) == units, "weights", f"expected {units} rows, one for each unit of the shape, not {len(rows)}")
    for i, row in enumerate(rows):
        require(len(row) == units, f"weights.{i}", f"expected {units} numbers, as there are rows, not {len(row)}")
        require(row[i] == 0, f"weights.{i}.{i}", "expected 0: a unit has no link to itself")
    for i, j in np.argwhere(np.array(rows) != np.array(rows).T)[:1]:
        message = f"expected {rows[j][i]:g}, as weights.{j}.{i} is: only symmetric weights have an energy"
        require(False, f"weights.{i}.{j}", message)


def with_defaults(spec: HopfieldSpec) -> HopfieldSpec:
    spec = filled(spec, patterns=[] if spec.weights or spec.random_patterns else USUAL, pattern_seed=spec.seed)
    stored, shape = len(spec.patterns or ()) + spec.random_patterns, _shape(spec)
    units, cue = shape[0] * shape[1], spec.cue
    at_most(units, MAX_UNITS, "shape" if spec.shape else "patterns.0", "the number of units")
    require(stored or spec.weights, "patterns", "there is nothing to store: give a pattern, random_patterns or weights")
    require(not (stored and spec.weights), "weights", "give weights or patterns to store, not both")
    require(spec.off == -1 or spec.weights, "off", "patterns are stored for units of ±1, so 0 needs given weights")
    if spec.weights:
        _check_weights(spec.weights, units)
    require(spec.biases is None or len(spec.biases) == units, "biases", f"expected {units} numbers, one for each unit")
    require(None in (cue.state, cue.patterns), "cue.state", "give a state or stored patterns to start from, not both")
    cue = filled(cue, patterns=[0]) if stored and cue.state is None else cue
    counted = f"expected indexes from 0 to {stored - 1}" if stored else "this net stores no patterns: give cue.state"
    require(all(index < stored for index in cue.patterns or ()), "cue.patterns", counted)
    stop = spec.stop if spec.stop.epochs is not None else filled(spec.stop, steps=USUAL_SWEEPS * units)
    cue = filled(cue, noise=USUAL_NOISE if len(cue.patterns or ()) == 1 and not cue.erase else 0)
    return spec.model_copy(update={"shape": shape, "cue": cue, "stop": stop})


def random_signs(seed: int, count: int, units: int) -> Floats:
    """Row n does not depend on how many rows follow."""
    return np.where(generator(seed, Stream.INPUTS).random((count, units)) < 0.5, 1.0, -1.0)


def stored_patterns(spec: HopfieldSpec) -> Floats:
    """Rows of ±1: the given ones, then the random ones."""
    shape = spec.shape or []
    given = [_fitted(pattern, shape, f"patterns.{index}") for index, pattern in enumerate(spec.patterns or ())]
    random = random_signs(spec.pattern_seed or 0, spec.random_patterns, shape[0] * shape[1])
    return np.vstack([*(np.where(pattern, 1.0, -1.0) for pattern in given), random])


def draw_cue(spec: HopfieldSpec, patterns: Floats) -> Floats:
    """More noise flips the same units and some others. A tied vote is a toss, and so is a net with no patterns."""
    cue, units = spec.cue, patterns.shape[1]
    if cue.state is not None:
        on = _fitted(cue.state, spec.shape or [], "cue.state")
    else:
        toss = generator(spec.seed, Stream.START).random(units) - 0.5
        on = patterns[cue.patterns or []].sum(axis=0) + toss > 0
    on[units - round(cue.erase * units) :] = False
    on[generator(spec.seed, Stream.NOISE).permutation(units)[: round((cue.noise or 0) * units)]] ^= True
    return np.where(on, 1.0, float(spec.off))
