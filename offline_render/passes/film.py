"""The film: views are shaded onto it, and it is developed into pixels."""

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
        self._gpu, self._size, self._weight = gpu, size, 1 / VIEWS[output.quality]
        self._radiance = gpu.image(size, "rgba32f")
        self._depths = gpu.buffer(4 * size[0] * size[1])
        self._pixels = gpu.buffer(4 * size[0] * size[1])
        self._octaves: list[tuple[Image, Image]] = []
        while not self._octaves or max(size) > _COARSEST_GLARE_PX:
            size = (size[0] + 1) // 2, (size[1] + 1) // 2
            self._octaves.append((gpu.image(size, "rgba32f"), gpu.image(size, "rgba32f")))

    def expose(self, canvas: Canvas, blocks: Block) -> None:
        """Shade what the canvas holds, and add it to the frame."""
        self._gpu.run(
            "shade/resolve",
            canvas.view.tile_size,
            weight=self._weight,
            sum_so_far=self._radiance,
            sum=self._radiance,
            depths=self._depths,
            **canvas.arguments,
            **blocks,
        )

    def develop(self) -> Buffer:
        """Packed sRGB pixels."""
        glare = self._glare()
        self._gpu.run(
            "film/develop", self._size, radiance=self._radiance, glare=glare, pixels=self._pixels
        )
        return self._pixels

    def linear(self, sky: Block) -> Download:
        """Radiance in cd/m², as float32 [row, column, channel]."""
        gpu, (width, height) = self._gpu, self._size
        result = gpu.scratch_buffer("linear", 12 * width * height)
        gpu.run("film/linear", self._size, sky=sky, radiance=self._radiance, result=result)
        return gpu.download(result, np.float32, (height, width, 3))

    def depth(self) -> Download:
        """Metres along the optical axis, as float32 [row, column]."""
        return self._gpu.download(self._depths, np.float32, self._size[::-1])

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
