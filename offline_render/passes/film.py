"""The film: views are shaded onto it, and it is developed into pixels."""

from typing import Literal

import numpy as np

from offline_render.gpu import Buffer, Download, Gpu, Image
from offline_render.passes.blocks import Block
from offline_render.passes.raster import Canvas
from offline_render.passes.view import VIEWS
from offline_render.scene import Output

_COARSEST_GLARE_PX = 8  # on the image's longer side, so glare spreads alike at any resolution
_OCTAVE_SHARE = 0.3  # of the glare that is left, which each finer octave keeps for itself


class Film:
    """The radiance and depth of a frame."""

    def __init__(self, gpu: Gpu, output: Output) -> None:
        size = output.size
        self._gpu, self.size, self._weight = gpu, size, 1 / VIEWS[output.quality]
        self._radiance = gpu.image(size, "rgba32f")
        self._depths = gpu.buffer(4 * size[0] * size[1])
        self._developed: dict[int, Buffer] = {}
        self._octaves: list[tuple[Image, Image]] = []
        while not self._octaves or max(size) > _COARSEST_GLARE_PX:
            size = (size[0] + 1) // 2, (size[1] + 1) // 2
            self._octaves.append((gpu.image(size, "rgba32f"), gpu.image(size, "rgba32f")))

    def expose(self, canvas: Canvas, kernel: str, blocks: Block) -> None:
        """Add some of what the canvas holds to the frame; see shaders/shade/samples.glsl."""
        self._developed.clear()
        sums = {"sum_so_far": self._radiance, "sum": self._radiance}
        film = {"weight": self._weight, "depths": self._depths, **sums}
        self._gpu.run(kernel, canvas.view.tile_size, film=film, **canvas.arguments, **blocks)

    def radiance(self) -> Image:
        """Exposed linear radiance in BT.709 primaries, before glare and tone mapping."""
        return self._radiance

    def pixels(self, bits: Literal[8, 16]) -> Buffer:
        """The picture as sRGB RGBA, top row first: dithered with 8 bits a channel, not with 16."""
        if bits not in self._developed:
            gpu, (width, height) = self._gpu, self.size
            pixels = gpu.scratch_buffer(f"pixels {bits}", bits // 2 * width * height)
            with gpu.timed("film"):
                images = {"radiance": self._radiance, "glare": self._glare()}
                gpu.run("film/develop", self.size, pixels=pixels, BITS=bits, **images)
            self._developed[bits] = pixels
        return self._developed[bits]

    def nits_per_unit(self, sky: Block) -> Download:
        """The cd/m² that one unit of `radiance` stands for, as a single float32."""
        result = self._gpu.scratch_buffer("nits per unit", 4)
        self._gpu.run("film/meter", 1, sky=sky, result=result)
        return self._gpu.download(result, np.float32, 1)

    def linear(self, sky: Block) -> Download:
        """Radiance in cd/m², as float32 [row, column, channel]."""
        gpu, (width, height) = self._gpu, self.size
        result = gpu.scratch_buffer("linear", 12 * width * height)
        gpu.run("film/linear", self.size, sky=sky, radiance=self._radiance, result=result)
        return gpu.download(result, np.float32, (height, width, 3))

    def depth(self) -> Download:
        """Metres along the optical axis, as float32 [row, column]."""
        return self._gpu.download(self._depths, np.float32, self.size[::-1])

    def _glare(self) -> Image:
        def blur(source: Image, finer: Image, share: float, result: Image) -> Image:
            images = {"source": source, "finer": finer, "result": result}
            self._gpu.run("film/glare", result.size, finer_share=share, **images)
            return result

        image = self._radiance
        for down, _ in self._octaves:
            image = blur(image, image, 0.0, down)
        for down, up in self._octaves[-2:0:-1]:
            image = blur(image, down, _OCTAVE_SHARE, up)
        return image
