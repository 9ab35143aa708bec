"""The compute rasteriser: a visibility buffer, and kernels that draw into it."""

import math
from typing import Any

from offline_render.gpu import Buffer, Gpu, Indirect
from offline_render.passes.blocks import Block
from offline_render.passes.queues import Queues
from offline_render.passes.view import View

PRIMITIVES_PER_KIND = 2**30  # see shaders/raster/keys.glsl

_KEY_BYTES = 8
_OCCLUDER_PX = 8  # see shaders/raster/occlusion.glsl
_LARGE_THREADS = {"gpu": 2**20, "cpu": 2**14}  # they stride through the queue, however long


class Canvas:
    """The cleared visibility buffer of a view. It replaces the last canvas of the same name."""

    def __init__(self, gpu: Gpu, queues: Queues, view: View, name: str = "view") -> None:
        self._gpu, self._queues, self.view = gpu, queues, view
        nbytes = view.tile_size[0] * view.tile_size[1] * view.samples * _KEY_BYTES
        self.keys = gpu.scratch_buffer(f"{name} keys", nbytes)
        gpu.fill(self.keys, 0, nbytes)
        self.arguments: Block = {"view": {**vars(view), "keys": self.keys}, "SAMPLES": view.samples}

    def draw(self, kernel: str, grid: int | Indirect, /, **arguments: Any) -> None:
        """Run a kernel that calls `draw_quad`, then fill the large primitives that it queued."""
        gpu = self._gpu
        large = self._queues.open("shares", gpu.stride("raster/large", "large.items"))
        gpu.run(kernel, grid, large=large, **self.arguments, **arguments)
        gpu.run("raster/large", _LARGE_THREADS[gpu.info.kind], large=large, **self.arguments)

    def occluders(self) -> Buffer:
        """The farthest depth drawn so far in each small square of the tile."""
        gpu, size = self._gpu, self.view.tile_size
        nbytes = 4 * math.prod(math.ceil(side / _OCCLUDER_PX) for side in size)
        occluders = gpu.scratch_buffer("occluders", nbytes)
        gpu.fill(occluders, 0xFFFFFFFF, nbytes)
        gpu.run("raster/occluders", size, occluders=occluders, **self.arguments)
        return occluders
