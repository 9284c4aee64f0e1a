"""The page draws an animation's frames, and the server joins them."""

from typing import Annotated

from fastapi import APIRouter, File, Form, Response

from app.animations import MAX_FRAMES, animated_gif
from app.routes.document import media
from app.services import ServicesDep
from app.settings import MAX_UPLOAD_BYTES

router = APIRouter(prefix="/animations", tags=["Exports"])


@router.post("", max_body_size=MAX_UPLOAD_BYTES, response_class=Response, responses=media("image/gif"))
async def join_frames(
    frames: Annotated[list[bytes], File(min_length=1, max_length=MAX_FRAMES, description="PNG files of one size.")],
    services: ServicesDep,
    milliseconds: Annotated[int, Form(ge=20, le=60_000, multiple_of=10, description="For each frame.")] = 100,
) -> Response:
    """An animated GIF that loops, and rests on its last frame. Nothing is stored."""
    return Response(await services.compute(lambda: animated_gif(frames, milliseconds)), media_type="image/gif")
