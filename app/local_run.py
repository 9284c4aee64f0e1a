"""`ravine run`: train in this process. Nothing is stored, so the run has no id and no link."""

import json
import sys

from pydantic import ValidationError
from rich.console import Console
from rich.progress import Progress

from app.encoding import to_json
from engine import VERSION
from engine.errors import InputError
from engine.experiment import prepare
from engine.spec.run import complaint, field_name, parse_spec
from engine.training import slices

SLICE_EFFORT = 100e6


def run_locally(content: bytes) -> None:
    try:
        spec = parse_spec(json.loads(content))
    except ValidationError as error:
        sys.exit("\n".join(f"{field_name(each) or 'spec'}: {complaint(each)}" for each in error.errors()[:10]))
    except (ValueError, RecursionError) as error:
        sys.exit(f"The spec is not valid JSON: {error}")

    with Progress(console=Console(stderr=True)) as progress:
        bar = progress.add_task("Preparing", total=None)
        try:
            experiment = prepare(spec)
            for part in slices(experiment, SLICE_EFFORT):
                progress.update(
                    bar, description="Training", total=experiment.learner.last_step, completed=part.state.position.step
                )
                if part.log:
                    metrics = part.log.metrics_at(-1)
        except InputError as error:
            sys.exit(str(error))

    run = {
        "id": None,
        "url": None,
        "title": spec.title,
        "status": "finished",
        "stop_reason": part.state.stop_reason,
        "step": part.state.frame_step,
        "metrics": metrics,
        "engine_version": VERSION,
        "spec": experiment.spec.model_dump(),
        "weights": part.state.frame_weights,
    }
    sys.stdout.buffer.write(to_json(run) + b"\n")
