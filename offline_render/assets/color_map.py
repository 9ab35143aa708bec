"""Reads a picture to drape over the terrain."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from offline_render.errors import InputError


def load_color_map(path: Path) -> NDArray[np.uint8]:
    """Colours in sRGB, and alpha as [row, column, channel]; row 0 is north."""
    import imageio.v3 as iio

    try:
        data = path.read_bytes()
        if iio.improps(data, index=0, plugin="pillow").dtype != np.uint16:
            return np.asarray(iio.imread(data, index=0, plugin="pillow", mode="RGBA"), np.uint8)
        grey = (iio.imread(data, index=0, plugin="pillow") >> 8).astype(np.uint8)
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(
            f"terrain.color_map: {path}: cannot read it as a PNG, JPEG or TIFF picture ({error})"
        ) from None
    return np.dstack([grey, grey, grey, np.full_like(grey, 255)])
