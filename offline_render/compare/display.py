"""Pictures for people: any layer in 8 bits, and a heat map of where two pictures differ."""

import io
import logging
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from offline_render.compare.documents import MARK, is_document
from offline_render.compare.images import layer_errors
from offline_render.compare.levels import COLOR, color_levels, layers_of, opacity
from offline_render.compare.outcomes import Outcome
from offline_render.compare.tolerance import FULL_SCALE
from offline_render.output.atomic import write_file
from offline_render.output.picture import Picture

log = logging.getLogger(__name__)

HEAT_SCALE = {
    0: (0, 0, 0),
    1: (40, 30, 120),
    4: (150, 40, 140),
    16: (240, 90, 60),
    64: (255, 210, 70),
    255: (255, 255, 255),
}
"""The colour of an error in levels. It grows lighter all the way, so it also reads as grey."""


def heat_map(actual: Picture, expected: Picture) -> NDArray[np.uint8]:
    """Each pixel's largest error in any channel of two pictures of one size. Equal is black."""
    width, height = actual.size
    distance = np.zeros((height, width), np.float32)
    distance += FULL_SCALE * np.abs(opacity(actual) - opacity(expected))
    for _, errors in layer_errors(actual, expected):
        for error in errors.values():
            np.maximum(distance, np.abs(error), out=distance)
    levels, stops = np.log1p(np.arange(FULL_SCALE + 1)), np.log1p(list(HEAT_SCALE))
    ramps = np.transpose(list(HEAT_SCALE.values()))
    palette = np.transpose([np.interp(levels, stops, ramp) for ramp in ramps]).round()
    steps = np.ceil(distance).clip(0, FULL_SCALE).astype(np.uint8)  # so the least error shows
    return np.asarray(palette.astype(np.uint8)[steps])


def write_heat_map(path: Path, outcome: Outcome | None) -> None:
    """Write an outcome's heat map. If there is none, an earlier one must not pass for it."""
    if outcome and outcome.actual and outcome.expected:
        pixels = heat_map(outcome.actual, outcome.expected)
        write_file(path, [png_of(pixels, {"Software": MARK})])
        return
    log.info("There is no heat map: the files are identical, or cannot be laid over each other.")
    if path.exists() and is_document(path):
        path.unlink()


def viewable(picture: Picture) -> NDArray[np.uint8]:
    """The picture's colour and alpha in 8 bits, or its first layer if it has no colour."""
    width, height = picture.size
    layers = layers_of(picture.channels)
    names = layers.get(COLOR) or next(iter(layers.values()), list(picture.channels))
    planes = [color_levels(picture.channels[name]) for name in (names * 3)[:3]]
    alpha = np.broadcast_to(opacity(picture), (height, width))
    if (alpha != 1).any():
        planes.append(FULL_SCALE * alpha)
    return np.asarray(np.nan_to_num(np.dstack(planes)).clip(0, FULL_SCALE).round(), np.uint8)


def png_of(pixels: NDArray[np.uint8], text: Mapping[str, str] | None = None) -> bytes:
    """A PNG file of RGB or RGBA pixels, with `text` before them."""
    info = PngImagePlugin.PngInfo()
    for name, value in (text or {}).items():
        info.add_text(name, value)
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", pnginfo=info, compress_level=3)
    return file.getvalue()
