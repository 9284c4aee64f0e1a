"""What `ravine run` and `ravine sweep` do: read a spec, have it trained here or on a server, and print the result."""

import json
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Literal

lazy from pydantic import ValidationError

from app.encoding import to_json
from app.terminal import harmless
lazy from app import local_work
lazy from app.client import Client, RavineError
lazy from engine.errors import InputError
lazy from engine.spec.run import complaint, field_name

What = Literal["run", "sweep"]
LOCAL_TABLE = "file"  # stands for an upload's id


def carry_out(what: What, content: bytes, table: Path | None, server: str | None, token: str | None) -> None:
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        sys.exit(f"The spec is not valid JSON: {error}")
    if not isinstance(fields, dict):
        sys.exit("The spec must be a JSON object.")
    result = _on_server(what, fields, table, server, token) if server else _here(what, fields, table)
    sys.stdout.buffer.write(f"{harmless(to_json(result).decode())}\n".encode())


def _on_upload(what: What, fields: Any, upload_id: str) -> Any:
    """The spec with its data taken from this upload. A spec of another shape is left for validation to explain."""
    if what == "sweep":
        return fields | {"base": _on_upload("run", fields.get("base", {}), upload_id)}
    if not isinstance(fields, dict) or not isinstance(data := fields.get("data", {}), dict):
        return fields
    return fields | {"data": data | {"source": "upload", "id": upload_id}}


def _here(what: What, fields: dict[str, Any], table: Path | None) -> dict[str, Any]:
    train = local_work.run_here if what == "run" else local_work.sweep_here
    try:
        supplies = local_work.supplies_from(table, LOCAL_TABLE)
        return train(_on_upload(what, fields, LOCAL_TABLE) if table else fields, supplies)
    except ValidationError as error:
        complaints = (f"{field_name(each) or 'spec'}: {complaint(each)}" for each in error.errors()[:10])
        sys.exit(harmless("\n".join(complaints)))
    except InputError as error:
        sys.exit(harmless(error))


def _on_server(what: What, fields: dict[str, Any], table: Path | None, server: str, token: str | None) -> Any:
    try:
        with Client(server, token) as client, ExitStack() as afterwards:
            if table:  # The run keeps its own copy of the chosen columns, so the file need not stay.
                dataset = client.upload(table)
                afterwards.callback(dataset.delete)
                fields = _on_upload(what, fields, dataset.id)
            job = client.start(fields) if what == "run" else client.start_sweep(fields)
            print(job.url, file=sys.stderr, flush=True)
            try:
                return job.wait().about
            except KeyboardInterrupt:
                with suppress(RavineError):
                    job.cancel()
                raise
    except RavineError as error:
        sys.exit(harmless(error))
