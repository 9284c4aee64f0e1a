"""From a sweep's spec to its plan, with the data that its owner may use. These functions block."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import orjson

from app.encoding import to_json
from app.store import runs, sweeps
from app.supplier import Supplier
from engine import VERSION
from engine.errors import InputError, at_most
from engine.experiment import Experiment, prepare
from engine.spec.data import UploadData
from engine.spec.run import with_changes
from engine.supplies import Supplies, uploaded_data
from engine.sweeps.boundary import stability_boundary
from engine.sweeps.grid import Grid, lay_out
from engine.sweeps.plan import Plan, plan_sweep
from engine.sweeps.spec import SweepSpec
from engine.training import begin

MAX_VALUES_BYTES = 32 * 2**20  # of all cells' `values` together, since every result repeats its own
AFTER_THE_SPLIT = {"data.scale", "data.scale_target", "data.terms", "data.degree"}
NO_DATA = "The upload was deleted before the sweep ended, and the remaining cells need it. Finished cells are kept."


class CannotGoOnError(Exception):
    """A stored sweep can no longer give what it would have given."""


@np.errstate(all="ignore")
def plan_new(
    spec: SweepSpec, owner: str, supplier: Supplier, pause: Callable[[], None]
) -> tuple[Plan, sweeps.NewSweep]:
    """Only the base's uploads are supplied, so a cell that names another is refused."""
    supplies = supplier.grant(spec.base, owner).fetch()
    _check_size(lay_out(spec))
    plan = plan_sweep(spec, supplies, pause)
    new = sweeps.NewSweep(spec, plan.grid, stability_boundary(plan))
    if lender := _lender(plan, supplies):
        new = replace(new, spec=_by_name(spec, lender), lender=(lender, begin(lender)))
    return plan, new


def _check_size(grid: Grid) -> None:
    total = 0
    for column, (field, axis) in enumerate(grid.axes.items()):
        try:
            sizes = np.array([len(to_json(value)) for value in axis])
        except orjson.JSONEncodeError:
            raise InputError(f"vary.{field}", "expected valid text, and whole numbers of up to 18 digits") from None
        total += sizes[grid.places[:, column]].sum()
    at_most(total, MAX_VALUES_BYTES, "vary", "the bytes of all cells' values")


def _lender(plan: Plan, supplies: Supplies) -> Experiment | None:
    """A run whose copy of an upload gives every cell its own rows and split, if there is one.

    If splits vary there is none: the rows that one cell lends would be another's test rows.
    """
    spec = plan.spec(0)
    varied = {field for field in plan.axes if field.split(".")[0] == "data"} - AFTER_THE_SPLIT
    if not (data := uploaded_data(spec)) or varied - {"data.features"}:
        return None
    if varied:
        choices = plan.axes["data.features"]
        by_name = all(choice and all(isinstance(name, str) for name in choice) for choice in choices)
        if not by_name or getattr(data, "missing", None) != "mean":
            return None
        features = list(dict.fromkeys(name for choice in choices for name in choice))
        spec = with_changes(spec, {"data.features": features, "data.terms": None, "model.weights": None, "edits": []})
    return prepare(spec, supplies)


def _by_name(spec: SweepSpec, lender: Experiment) -> SweepSpec:
    """A copy knows its columns only by name."""
    if not isinstance(data := uploaded_data(lender.spec), UploadData):
        return spec
    names = {"data.target": data.target, "data.features": data.features}
    return spec.model_copy(update={"base": with_changes(spec.base, names)})


@np.errstate(all="ignore")
def plan_again(sweep_id: str, supplier: Supplier, pause: Callable[[], None]) -> Plan:
    """After a restart. If the upload is gone, the sweep's own copy stands in."""
    read = supplier.database.transact
    row, spec, grid = read(sweeps.get, sweep_id), read(sweeps.get_spec, sweep_id), read(sweeps.get_grid, sweep_id)
    try:
        grant = supplier.grant(spec.base, row.owner)
    except runs.NotFoundError:
        raise CannotGoOnError(NO_DATA) from None
    plan = plan_sweep(spec, grant.fetch(), pause)
    if row.engine_version != VERSION or plan.axes != grid.axes or not np.array_equal(plan.grid.places, grid.places):
        raise CannotGoOnError("Another version of Ravine began this sweep, with other numbers. Start it again.")
    return plan
