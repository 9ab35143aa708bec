"""Reads an image as a share from 0 to 1 at each pixel."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from offline_render.errors import InputError

_LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)


def load_mask(path: Path, key: str) -> NDArray[np.float32]:
    """Brightness times opacity, as [row, column]. `key` names the image in an error."""
    import imageio.v3 as iio

    try:
        data = path.read_bytes()
        is_deep = iio.improps(data, index=0, plugin="pillow").dtype.itemsize > 1
        mode = None if is_deep else "RGBA"
        pixels = iio.imread(data, index=0, plugin="pillow", mode=mode, rotate=True)
    except (OSError, ValueError, SyntaxError) as error:
        reason = error.__cause__ or error
        raise InputError(f"{key}: {path}: cannot read it as an image: {reason}") from None
    if not is_deep:
        return np.asarray((pixels[..., :3] @ _LUMA) * pixels[..., 3] / 255**2, np.float32)
    white = 1 if pixels.dtype.kind == "f" else 65535
    return np.asarray(np.nan_to_num(pixels / white).clip(0, 1), np.float32)
