"""Shading: a kernel for each kind of key adds what a canvas shows to a picture."""

from offline_render.gpu import Gpu, Image
from offline_render.passes.blocks import Block
from offline_render.passes.raster import Canvas


def shade(gpu: Gpu, canvas: Canvas, blocks: Block, picture: Image, views: int) -> None:
    """Add it as one of so many views. See shaders/shade/samples.glsl."""
    film = {
        "weight": 1 / views,
        "is_blank": views == 1 or canvas.view.index == 0,
        "sum_so_far": picture,
        "sum": picture,
    }
    arguments = {"film": film, **canvas.arguments, **blocks}
    gpu.run("shade/ground", canvas.view.tile_size, **arguments)
    if blocks["grass"]["count"]:
        gpu.run("shade/blades", canvas.view.tile_size, **arguments)
