"""A run's large parts, to and from their rows: what it started from, its checkpoint and its log."""

from hashlib import sha256
from math import inf

import numpy as np
import orjson
from sqlalchemy import Connection, bindparam, delete, exists, select
from sqlalchemy.dialects.sqlite import insert

from app.encoding import pack, to_json, unpack
from app.store.schema import checkpoints, chunks, origins, tables, upload_uses
from engine.data.table import Table
from engine.experiment import Experiment
from engine.learners.learner import Position
from engine.log import Log
from engine.spec.run import SPECS
from engine.supplies import uploaded_data, uploads_in
from engine.training import Slice, State

METRIC = "metrics."

_CHUNKS_AFTER = (
    select(chunks.c.arrays)
    .where(chunks.c.run_id == bindparam("run_id"), chunks.c.last_step > bindparam("after"))
    .order_by(chunks.c.last_step)
)


def _add_table(connection: Connection, table: Table) -> str:
    labels = {"names": table.names, "classes": table.classes, "categories": table.categories, "notes": table.notes}
    rows = pack({"x": table.x, "y": table.y} | ({} if table.lines is None else {"lines": table.lines}))
    table_id = sha256(to_json(labels) + rows).hexdigest()
    connection.execute(insert(tables).on_conflict_do_nothing(), {"id": table_id, "labels": labels, "arrays": rows})
    return table_id


def add_origin(connection: Connection, run_id: str, experiment: Experiment) -> None:
    table_id = experiment.table and _add_table(connection, experiment.table)
    drawn = pack({"parts": experiment.parts.astype(np.uint8), "start": experiment.start})
    spec = experiment.spec
    if data := uploaded_data(spec):  # Whoever may read this run can then fork it, and learns of no other run.
        spec = spec.model_copy(update={"data": data.model_copy(update={"run": run_id})})
    origin = {"run_id": run_id, "table_id": table_id, "spec": spec.model_dump_json().encode(), "arrays": drawn}
    connection.execute(origins.insert(), origin)
    for upload_id in set(uploads_in(spec).values()):
        connection.execute(upload_uses.insert(), {"run_id": run_id, "upload_id": upload_id})


def read_spec(connection: Connection, run_id: str) -> bytes:
    return connection.execute(select(origins.c.spec).where(origins.c.run_id == run_id)).scalar_one()


def retitle_spec(connection: Connection, run_id: str, title: str) -> None:
    spec = to_json({**orjson.loads(read_spec(connection, run_id)), "title": title})
    connection.execute(origins.update().where(origins.c.run_id == run_id), {"spec": spec})


def read_experiment(connection: Connection, run_id: str) -> Experiment:
    query = select(origins.c.spec, origins.c.arrays, tables.c.labels, tables.c.arrays).outerjoin(tables)
    spec, drawn, labels, rows = connection.execute(query.where(origins.c.run_id == run_id)).one()
    arrays = unpack(drawn) | (unpack(rows) if rows else {})
    table = Table(arrays["x"], arrays["y"], lines=arrays.get("lines"), **labels) if rows else None
    return Experiment(SPECS.validate_json(spec), table, arrays["parts"].astype(np.int64), arrays["start"])


def drop_table_if_unused(connection: Connection, table_id: str | None) -> None:
    connection.execute(
        delete(tables).where(tables.c.id == table_id, ~exists().where(origins.c.table_id == tables.c.id))
    )


def add_slice(connection: Connection, run_id: str, part: Slice) -> None:
    state, position, log = part.state, part.state.position, part.log
    arrays = {
        "steps": np.array([position.step, state.frame_step]),
        "weights": state.frame_weights,
        "memory": state.frame_memory,
        "watch": position.watch,
    }
    if state.frame_step != position.step:
        arrays["ahead"] = position.vector
    connection.execute(checkpoints.insert().prefix_with("OR REPLACE"), {"run_id": run_id, "arrays": pack(arrays)})
    if log:
        arrays = {
            "steps": log.steps,
            "snapshot_steps": log.snapshot_steps,
            "snapshots": log.snapshots,
            "memories": log.memories,
        }
        arrays |= {METRIC + name: column for name, column in log.metrics.items()}
        connection.execute(chunks.insert(), {"run_id": run_id, "last_step": int(log.steps[-1]), "arrays": pack(arrays)})


def read_state(connection: Connection, run_id: str, stop_reason: str | None = None) -> State:
    arrays = unpack(connection.execute(select(checkpoints.c.arrays).where(checkpoints.c.run_id == run_id)).scalar_one())
    step, frame_step = arrays["steps"].tolist()
    vector = arrays["ahead"] if "ahead" in arrays else np.concatenate([arrays["weights"], arrays["memory"]])
    return State(Position(step, vector, arrays["watch"]), frame_step, arrays["weights"], arrays["memory"], stop_reason)


def read_log(connection: Connection, run_id: str, after: int = -1, enough_bytes: float = inf) -> Log | None:
    """The frames after this step, or the first of them that take up enough bytes."""
    parts = []
    with connection.execute(_CHUNKS_AFTER, {"run_id": run_id, "after": after}) as found:
        for content in found.scalars():
            arrays = unpack(content)
            metrics = {name.removeprefix(METRIC): arrays[name] for name in sorted(arrays) if name.startswith(METRIC)}
            parts.append(
                Log(arrays["steps"], metrics, arrays["snapshot_steps"], arrays["snapshots"], arrays["memories"])
            )
            if (enough_bytes := enough_bytes - len(content)) <= 0:
                break
    return Log.join(parts).after(after) if parts else None
