"""Joining pictures into an animated GIF, the one kind of animation that every slide program plays."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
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
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        raise InputError("frames", f"expected whole PNG files of at most {MAX_FRAME_PIXELS:,} pixels") from None


def _palette(pngs: Sequence[bytes], size: tuple[int, int]) -> NDArray[np.uint8]:
    """One for all frames, or what stands still would flicker. Half is for large areas, and half for thin lines."""
    places = sorted({round(k * (len(pngs) - 1) / (SAMPLED - 1)) for k in range(SAMPLED)})
    width, height = ((length + 2) // 3 for length in size)
    sheet = Image.new("RGB", (width, height * len(places)))
    for row, place in enumerate(places):
        sheet.paste(_opened(pngs[place]).resize((width, height), Image.Resampling.NEAREST), (0, row * height))
    methods = (Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE)
    halves = [sheet.quantize(COLOURS // 2, method).getpalette() or [] for method in methods]
    return np.unique(np.concatenate(halves).astype(np.uint8).reshape(-1, 3), axis=0)


def _nearest(palette: NDArray[np.uint8], packed: NDArray[np.uint32]) -> NDArray[np.intp]:
    """Pillow's own matching drops two bits of each channel, which puts bands into pale shading."""
    colours, choices = (packed[:, None] >> [0, 8, 16]) & 0xFF, palette.astype(float)
    return np.asarray(np.argmin((choices**2).sum(axis=1) - 2 * colours @ choices.T, axis=1))


def animated_gif(pngs: Sequence[bytes], milliseconds: int) -> bytes:
    size = _opened(pngs[0]).size
    palette = _palette(pngs, size)
    nearest = np.full(2**24, COLOURS, np.uint8)  # for each colour, once it has been met

    def frame(png: bytes) -> Image.Image:
        image = _opened(png)
        require(image.size == size, "frames", "expected pictures of one size")
        colours = np.frombuffer(image.tobytes("raw", "RGBX"), "<u4") & 0xFFFFFF
        new = np.unique(colours[nearest[colours] == COLOURS])
        for some in np.array_split(new, 1 + len(new) // 10_000):
            nearest[some] = _nearest(palette, some)
        indexed = Image.frombytes("P", size, nearest[colours].tobytes())
        indexed.putpalette(palette.tobytes())
        return indexed

    durations = [milliseconds] * (len(pngs) - 1) + [max(milliseconds, LAST_FRAME)]
    gif = BytesIO()
    frame(pngs[0]).save(gif, "GIF", save_all=True, append_images=map(frame, pngs[1:]), duration=durations, loop=0)
    return gif.getvalue()
