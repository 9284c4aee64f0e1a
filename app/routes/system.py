"""What the server is doing, and what it offers."""

from functools import cache
from typing import Any, Literal

import numpy as np
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from app.routes.answers import json_answer
from app.services import ServicesDep
from engine.data.catalog import DATA_SETS, DataSet
from engine.data.input_space import evenly
from engine.defaults import ON_FULL_BATCHES, OUTPUTS_FOR
from engine.function.presets import PRESETS
from engine.kinds import KINDS, kind_named
from engine.network.activations import Activation
from engine.optimizers.catalog import OPTIMIZERS
from engine.spec.run import SPECS

router = APIRouter(tags=["Server"])


class ClusterHealth(BaseModel):
    connected: bool
    threads: int = Field(description="How many slices the cluster's usable workers can train at once.")
    problem: str | None


class Health(BaseModel):
    status: Literal["warming", "ready"]
    problem: str | None = Field(None, description="Only while work waits because nothing can be saved.")
    cluster: ClusterHealth | None = Field(None, description="Only with --scheduler.")


@router.get("/health", response_model_exclude_unset=True)
async def read_health(services: ServicesDep) -> Health:
    """`warming` while the engine compiles. Requests that need it wait until it is `ready`."""
    health = Health(status="ready" if services.supervisor.ready.is_set() else "warming")
    if problem := next(iter(services.supervisor.held_up.values()), None):
        health.problem = f"Work is held up. {problem}"
    if cluster := services.supervisor.pool.cluster:
        health.cluster = ClusterHealth(connected=cluster.connected, threads=len(cluster.seats), problem=cluster.problem)
    return health


@router.get("/catalog")
def read_catalog() -> Response:
    """The built-in data sets, activations, optimizers and surfaces, and the spec's JSON schema."""
    return json_answer(catalog())


@cache
def catalog() -> dict[str, Any]:
    return {
        "data_sets": {name: _describe(data_set) for name, data_set in DATA_SETS.items()},
        "activations": list(Activation.__members__),
        "optimizers": OPTIMIZERS,
        "on_full_batches": ON_FULL_BATCHES,
        "surfaces": {name: preset._asdict() for name, preset in PRESETS.items()},
        "outputs": OUTPUTS_FOR,
        "kinds": {name: kind_named(name).catalog() for name in KINDS},
        "schema": SPECS.json_schema(),
    }


def _describe(data_set: DataSet) -> dict[str, Any]:
    table = data_set.make(0, **data_set.knobs)
    rows = evenly(np.arange(len(table.x)), 141)
    return {
        "title": data_set.title,
        "credit": data_set.credit,
        "knobs": data_set.knobs,
        "preparation": data_set.preparation,
        "inputs": table.x.shape[1],
        "classes": len(table.classes or ()),
        "sample": {"x": table.x[rows, -2:].round(2).tolist(), "y": table.y[rows, 0].round(2).tolist()},
        "image": data_set.thumbnail(table),
    }
