"""Which setting did best. The test rows have no say: a choice made on them would flatter the test error."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from engine.learners.learner import FAILED
from engine.sweeps.grid import Grid
from engine.sweeps.pieces import Summary

SEEDS = ("seed", "data.seed")


def best_cell(grid: Grid, summaries: Iterable[Summary]) -> dict[str, Any] | None:
    """Of the cells that have ended. A seed is luck and no setting, so a setting is judged by its mean across seeds.

    Its cell is then the one in the middle, unless nothing but seeds vary. None if every setting has diverged.
    """
    summaries = sorted(summaries, key=lambda summary: summary.cell)
    held_out = any("validation_loss" in summary.metrics for summary in summaries)
    metric = "validation_loss" if held_out else "train_loss"
    settings = _by_setting(grid, summaries)
    sound = [group for group in settings if all(s.stop_reason not in FAILED and metric in s.metrics for s in group)]
    if not sound:
        return None
    best = min(sound, key=lambda group: sum(summary.metrics[metric] / len(group) for summary in group))
    middle = sorted(best, key=lambda summary: summary.metrics[metric])[(len(best) - 1) // 2]
    return {
        "cell": middle.cell,
        "values": grid.values(middle.cell),
        "metric": metric,
        "value": sum(summary.metrics[metric] / len(best) for summary in best),
        "cells": [summary.cell for summary in best],
        "note": _note(held_out, len(best)),
    }


def _by_setting(grid: Grid, summaries: list[Summary]) -> list[list[Summary]]:
    """Cells that differ only in their seeds, once all of them have ended."""
    settings = [column for column, field in enumerate(grid.axes) if field not in SEEDS]
    if len(settings) in (0, len(grid.axes)):
        return [[summary] for summary in summaries]
    keys = list(map(tuple, grid.places[:, settings].tolist()))
    sizes, groups = Counter(keys), defaultdict(list)
    for summary in summaries:
        groups[keys[summary.cell]].append(summary)
    return [group for key, group in groups.items() if len(group) == sizes[key]]


def _note(held_out: bool, seeds: int) -> str:
    error = f"{'mean ' if seeds > 1 else ''}{'validation' if held_out else 'training'} error"
    across = f" across {seeds} seeds" if seeds > 1 else ""
    warning = "" if held_out else " No rows are held out for validation, so it may not be the best on new data."
    return f"This setting has the lowest {error}{across}.{warning}"
