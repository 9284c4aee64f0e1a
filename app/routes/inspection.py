"""Looking into a stored run: its frames, any one step, and the surface around it."""

from typing import Annotated

from fastapi import APIRouter, Header, Path, Query, Response

from app.encoding import frame_columns, pack
from app.routes.answers import json_answer
from app.routes.document import media
from app.routes.events import Weights
from app.routes.looking import look
from app.services import ServicesDep
from engine.views import View, history, landscape, moments

router = APIRouter(prefix="/runs/{run_id}", tags=["Inspection"])

BINARY = "application/octet-stream"


def surface_answer(surface: View, accept: str) -> Response:
    """In binary, the safetensors format with the arrays x, y, z, origin, u and v."""
    if BINARY not in accept:
        return json_answer(surface)
    return Response(pack({name: surface[name] for name in ("x", "y", "z", "origin", "u", "v")}), media_type=BINARY)


@router.get("/frames")
async def read_frames(run_id: str, services: ServicesDep, weights: Weights = None) -> Response:
    """The log, as columns of equal length. It has every step of a short run, and is thinned in a long one."""
    return await look(services, [run_id], lambda recording: frame_columns(recording.log, weights))


@router.get("/steps/{step}")
async def read_step(run_id: str, step: Annotated[int, Path(ge=0)], services: ServicesDep) -> Response:
    """The weights, metrics and full gradient after exactly this many updates."""
    return await look(services, [run_id], lambda recording: moments.whole_step(recording, step))


@router.get("/surface", responses=media(BINARY))
async def read_surface(
    run_id: str,
    request: Annotated[landscape.SurfaceRequest, Query()],
    services: ServicesDep,
    accept: Annotated[str, Header()] = "",
) -> Response:
    """`z[r][c]` is loss plus penalty at `origin + x[c]·u + y[r]·v`."""
    return await services.compute(
        lambda: surface_answer(landscape.surface(services.recordings.of(run_id), request), accept)
    )


@router.get("/cut")
async def read_cut(run_id: str, request: Annotated[landscape.CutRequest, Query()], services: ServicesDep) -> Response:
    """`z[k]` is loss plus penalty at `origin + t[k]·direction`. `slope` and `curvature` are those at t = 0."""
    return await look(services, [run_id], lambda recording: landscape.cut(recording, request))


@router.get("/curvature")
async def read_curvature(
    run_id: str, services: ServicesDep, step: Annotated[int | None, Query(ge=0)] = None
) -> Response:
    """The Hessian's eigenvalues and axes, the stability limits and, for a linear model, the least-squares optimum."""
    return await look(services, [run_id], lambda recording: landscape.curvature(recording, step))


@router.get("/layers")
async def read_layers(run_id: str, services: ServicesDep) -> Response:
    """Each layer's gradient norm, weights, activities, and shares of saturated and dead units, over time."""
    return await look(services, [run_id], history.layer_history)


@router.get("/sharpness")
async def read_sharpness(run_id: str, services: ServicesDep) -> Response:
    """The Hessian's top eigenvalue over time, beside 2/rate."""
    return await look(services, [run_id], history.sharpness_history)
