"""Procedural land from a seed."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from offline_render.gpu import Gpu
from offline_render.passes.bakes import cached

Landform = Literal["plains", "hills", "mountains", "dunes", "islands"]


def bake_land(gpu: Gpu, landform: Landform, seed: int, resolution: int) -> NDArray[np.float32]:
    """Return a square, periodic heightfield that spans 0 to 1."""

    def bake() -> NDArray[np.float32]:
        shape = (resolution, resolution)
        result = gpu.buffer(4 * resolution**2)
        gpu.run("landforms/rolling", shape, heights=result, side=resolution, seed=seed % 2**32)
        heights = gpu.read(result, np.float32, shape)
        gpu.free(result)
        return np.asarray((heights - heights.min()) / np.ptp(heights), np.float32)

    return cached(landform, ["landforms/rolling"], (seed, resolution), bake)
