"""Joining pictures into an animated GIF, the one kind of animation that every slide program plays."""

from collections.abc import Sequence
from io import BytesIO

from PIL import Image

from engine.errors import InputError, at_most, require

MAX_FRAMES = 120
MAX_FRAME_PIXELS = 1_200_000
SAMPLED = 8  # frames from which the colours are chosen
COLOURS = 255  # One more marks what has not changed since the frame before.
LAST_FRAME = 1500  # milliseconds at least, before it starts again


def _opened(png: bytes) -> Image.Image:
    try:
        with Image.open(BytesIO(png), formats=["PNG"]) as image:
            at_most(image.width * image.height, MAX_FRAME_PIXELS, "frames", "the number of pixels in one")
            return image.convert("RGB")
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError("frames", f"expected whole PNG files of at most {MAX_FRAME_PIXELS:,} pixels") from None


def _palette(pngs: Sequence[bytes], size: tuple[int, int]) -> Image.Image:
    """One for all frames, or what stands still would flicker."""
    places = sorted({round(k * (len(pngs) - 1) / (SAMPLED - 1)) for k in range(SAMPLED)})
    width, height = ((length + 1) // 2 for length in size)
    sheet = Image.new("RGB", (width, height * len(places)))
    for row, place in enumerate(places):
        sheet.paste(_opened(pngs[place]).resize((width, height), Image.Resampling.NEAREST), (0, row * height))
    return sheet.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1)


def animated_gif(pngs: Sequence[bytes], milliseconds: int) -> bytes:
    size = _opened(pngs[0]).size
    palette = _palette(pngs, size)

    def frame(png: bytes) -> Image.Image:
        image = _opened(png)
        require(image.size == size, "frames", "expected pictures of one size")
        return image.quantize(palette=palette, dither=Image.Dither.NONE)

    durations = [milliseconds] * (len(pngs) - 1) + [max(milliseconds, LAST_FRAME)]
    gif = BytesIO()
    frame(pngs[0]).save(gif, "GIF", save_all=True, append_images=map(frame, pngs[1:]), duration=durations, loop=0)
    return gif.getvalue()
