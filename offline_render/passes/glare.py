"""Glare: the picture blurred at every scale from a few pixels to the whole frame."""

from offline_render.gpu import Gpu, Image
from offline_render.passes.blocks import Size

_COARSEST_PX = 8  # on the image's longer side, so glare spreads as far at any resolution


class Glare:
    """A pyramid that starts at a quarter of the picture's size."""

    def __init__(self, gpu: Gpu, size: Size) -> None:
        self._gpu = gpu
        sizes = [_halved(_halved(size))]
        while max(sizes[-1]) > _COARSEST_PX:
            sizes.append(_halved(sizes[-1]))
        self._octaves = [gpu.image(each, "rgba32f") for each in sizes]
        self.image = gpu.image(sizes[0], "rgba32f")

    def scatter(self, radiance: Image) -> None:
        """Fill in `image`."""
        gpu, octaves = self._gpu, self._octaves
        self._shrink(radiance, octaves[0])
        for index in range(1, len(octaves), 2):
            self._shrink(octaves[index - 1], *octaves[index : index + 2])
        result = self.image
        gpu.run("film/glare", result.size, octaves=octaves, count=len(octaves), result=result)

    def _shrink(self, source: Image, *results: Image) -> None:
        grid = *results[0].size, len(results)
        self._gpu.run("film/shrink", grid, source=source, first=results[0], second=results[-1])


def _halved(size: Size) -> Size:
    return (size[0] + 1) // 2, (size[1] + 1) // 2
