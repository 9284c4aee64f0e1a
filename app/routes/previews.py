"""The playground's pictures. Each takes a stored run's id, or a spec, which is trained briefly and never stored."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Discriminator, Field, Tag

from app.encoding import frame_columns
from app.routes.looking import Look
from app.settings import MAX_COMPARED
from engine.recording import Recording
from engine.spec.fields import Part
from engine.spec.run import RunSpec
from engine.views import View, history, landscape
from engine.views.focus import Focus
from engine.views.moments import MomentRequest, moments, whole_view
from engine.views.overview import overview

router = APIRouter(prefix="/preview", tags=["Previews"])

RunReference = Annotated[
    Annotated[str, Field(max_length=64), Tag("id")] | Annotated[RunSpec, Tag("spec")],
    Discriminator(lambda run: "id" if isinstance(run, str) else "spec"),
]


class OneRun(Part):
    run: RunReference


class SomeRuns(Part):
    runs: list[RunReference] = Field(min_length=1, max_length=MAX_COMPARED)


class Preview(SomeRuns):
    selected: int = Field(0, ge=0, description="The run that `moment` is about.")
    moment: MomentRequest | None = Field(None, description="Its first step, or the run's last if that is earlier.")


class Moments(OneRun, MomentRequest):
    pass


class WholeView(OneRun):
    name: str = Field(max_length=32, description="One of the kind's pictures of a whole run.")
    focus: Focus = Focus()


class Surface(SomeRuns, landscape.SurfaceRequest):
    pass


class Cut(OneRun, landscape.CutRequest):
    pass


class Curvature(OneRun):
    step: landscape.Step = None


class TwoRuns(Part):
    runs: list[RunReference] = Field(min_length=2, max_length=2)


def preview_item(recording: Recording) -> View:
    about = overview(recording)
    frames = frame_columns(recording.log, about["start"] is not None and len(about["layers"]) <= 1)
    return {"about": about, "frames": frames, "stop_reason": recording.state.stop_reason}


@router.post("")
async def preview_runs(body: Preview, look: Look) -> Response:
    """Each run's data, geometry and frames. A `stop_reason` of null means that it has further to go."""

    def view(*recordings: Recording) -> View:
        chosen, moment = recordings[min(body.selected, len(recordings) - 1)], None
        if body.moment:
            steps = [min(body.moment.steps[0], chosen.last_step)]
            [moment] = moments(chosen, body.moment.model_copy(update={"steps": steps}))
        return {"items": [preview_item(recording) for recording in recordings], "moment": moment}

    return await look(body.runs, view)


@router.post("/moments")
async def preview_moments(body: Moments, look: Look) -> Response:
    """The chosen parts of a run at some steps. Later steps are left out if they would take long."""
    return await look([body.run], lambda recording: {"items": moments(recording, body)})


@router.post("/view")
async def preview_view(body: WholeView, look: Look) -> Response:
    """A picture of the run as a whole."""
    return await look([body.run], lambda recording: whole_view(recording, body.name, body.focus))


@router.post("/surface")
async def preview_surface(body: Surface, look: Look) -> Response:
    """The first run's surface, with all the runs' paths on it, and without the plane's long vectors."""

    def view(first: Recording, *others: Recording) -> View:
        surface = landscape.surface(first, body, others)
        return {name: value for name, value in surface.items() if name not in ("origin", "u", "v")}

    return await look(body.runs, view)


@router.post("/cut")
async def preview_cut(body: Cut, look: Look) -> Response:
    return await look([body.run], lambda recording: landscape.cut(recording, body))


@router.post("/line")
async def preview_line(body: TwoRuns, look: Look) -> Response:
    """The first run's loss plus penalty on the straight line from its last weights to the second's."""
    return await look(body.runs, landscape.line_between)


@router.post("/curvature")
async def preview_curvature(body: Curvature, look: Look) -> Response:
    return await look([body.run], lambda recording: {**landscape.curvature(recording, body.step), "axes": None})


@router.post("/layers")
async def preview_layers(body: OneRun, look: Look) -> Response:
    return await look([body.run], history.layer_history)


@router.post("/sharpness")
async def preview_sharpness(body: OneRun, look: Look) -> Response:
    return await look([body.run], history.sharpness_history)
