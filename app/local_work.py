"""`ravine run` and `ravine sweep` without a server. Nothing is stored, so there is no id and no link."""

from pathlib import Path
from typing import Any

from app.progress import progress_bar
from engine import VERSION
from engine.experiment import prepare
from engine.learners.learner import FAILED
from engine.spec.run import parse_spec
from engine.supplies import NO_SUPPLIES, Supplies
from engine.sweeps.best import best_cell
from engine.sweeps.boundary import stability_boundary
from engine.sweeps.pieces import summaries_of
from engine.sweeps.plan import plan_sweep
from engine.sweeps.spec import SweepSpec
from engine.tables.reading import read_table
from engine.training import slices

SLICE_EFFORT = 100e6
UNSTORED = {"id": None, "url": None, "status": "finished", "engine_version": VERSION}


def supplies_from(table: Path | None, upload_id: str) -> Supplies:
    return {upload_id: read_table(table.read_bytes()).sheet} if table else NO_SUPPLIES


def run_here(fields: Any, supplies: Supplies) -> dict[str, Any]:
    spec = parse_spec(fields)
    with progress_bar() as show:
        experiment = prepare(spec, supplies)
        for part in slices(experiment, SLICE_EFFORT):
            step = part.state.position.step
            show(step, step if part.state.stop_reason else experiment.learner.last_step)
            if part.log:
                metrics = part.log.metrics_at(-1)
    return UNSTORED | {
        "title": spec.title,
        "stop_reason": part.state.stop_reason,
        "step": part.state.frame_step,
        "metrics": metrics,
        "spec": experiment.spec.model_dump(),
        "weights": part.state.frame_weights,
    }


def sweep_here(fields: Any, supplies: Supplies) -> dict[str, Any]:
    spec, summaries = SweepSpec.model_validate(fields), []
    with progress_bar() as show:
        plan = plan_sweep(spec, supplies)
        for summary in summaries_of(plan):
            summaries.append(summary)
            show(len(summaries), plan.count)
    summaries.sort(key=lambda summary: summary.cell)
    return UNSTORED | {
        "title": spec.title,
        "stop_reason": "completed",
        "fields": list(plan.axes),
        "cells": plan.count,
        "done": len(summaries),
        "diverged": sum(summary.stop_reason in FAILED for summary in summaries),
        "best": best_cell(plan.grid, summaries),
        "spec": spec.model_dump(),
        "axes": plan.axes,
        "boundary": stability_boundary(plan),
        "results": [summary._asdict() | {"values": plan.values(summary.cell)} for summary in summaries],
    }
