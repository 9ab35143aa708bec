"""A rendered frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class FrameStats:
    """What a frame cost the device, and how much it drew."""

    pass_ms: dict[str, float]
    gpu_ms: float
    blades: int
    triangles: int


@dataclass(frozen=True, eq=False)
class Frame:
    """The layers that were asked for, as arrays whose first row is the top of the picture."""

    number: int
    stats: FrameStats
    layers: Mapping[str, NDArray[Any]] = field(repr=False)
    nits_per_unit: float  # the cd/m² that one unit of exposed radiance stands for

    @property
    def rgb(self) -> NDArray[np.uint8]:
        """The finished picture in sRGB: [row, column, channel]."""
        return self._layer("rgb")

    @property
    def linear(self) -> NDArray[np.float32]:
        """Radiance before the lens and the film, in cd/m² with BT.709 primaries."""
        return self._layer("linear")

    @property
    def depth(self) -> NDArray[np.float32]:
        """Metres along the optical axis to the surface at each pixel's centre; inf for the sky."""
        return self._layer("depth")

    @property
    def png_rows(self) -> NDArray[np.uint8]:
        """The picture as filtered PNG scanlines."""
        return self._layer("png_rows")

    @property
    def yuv(self) -> NDArray[np.uint8]:
        """The picture as planar yuv420p in limited-range BT.709."""
        return self._layer("yuv")

    def _layer(self, name: str) -> NDArray[Any]:
        if name not in self.layers:
            raise AttributeError(f"This frame has no {name}. Add {name!r} to `layers` to get it.")
        return self.layers[name]
