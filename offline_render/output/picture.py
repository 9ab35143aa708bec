"""A decoded image or video frame, at the depth at which it was stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from offline_render.errors import InputError

RGB = ("R", "G", "B")
ALPHA = "A"


class UnreadableError(InputError):
    """A file is damaged, or of a kind that is not read."""

    def __init__(self, path: object, reason: str) -> None:
        super().__init__(f"Cannot read {path}: {reason}.")


@dataclass(frozen=True, eq=False)
class Picture:
    """Channels by their OpenEXR names (R, G, B, A, depth.Z, ...), each indexed [row, column].

    uint8 and uint16 channels are sRGB over their whole range, floats are linear, and uint32 holds
    labels. `text` is what the file says about itself.
    """

    channels: Mapping[str, NDArray[Any]]
    text: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_array(cls, pixels: NDArray[Any], text: Mapping[str, str] | None = None) -> Self:
        """Grey, grey and alpha, RGB or RGBA, indexed [row, column] or [row, column, channel]."""
        planes = np.moveaxis(np.atleast_3d(pixels), 2, 0)
        is_known = pixels.dtype in (np.uint8, np.uint16) or pixels.dtype.kind == "f"
        if not (is_known and pixels.size and pixels.ndim in (2, 3) and len(planes) <= 4):
            raise InputError(
                f"A {pixels.dtype} array of shape {pixels.shape} is no picture. A picture is "
                "uint8, uint16 or float, of shape (height, width) or (height, width, 1 to 4)."
            )
        planes = np.ascontiguousarray(planes)
        colors = planes[:3] if len(planes) >= 3 else [planes[0]] * 3
        alpha = {ALPHA: planes[-1]} if len(planes) in (2, 4) else {}
        return cls(dict(zip(RGB, colors, strict=True)) | alpha, text or {})

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        height, width = next(iter(self.channels.values())).shape
        return width, height
