"""Grass: blades grown afresh for every frame, and their shadows."""

from dataclasses import dataclass

from offline_render.gpu import Download, Gpu
from offline_render.passes.blocks import Block
from offline_render.passes.grass.blades import Blades, Layer
from offline_render.passes.grass.shadow import NO_CASCADES, Cascade, cast_shadows, fit_cascades
from offline_render.passes.moment import Moment
from offline_render.passes.queues import Queues
from offline_render.passes.raster import Canvas
from offline_render.passes.terrain import Ground
from offline_render.scene import Scene

__all__ = ["Growth", "Meadow"]


@dataclass(frozen=True)
class Growth:
    """The grass of one frame."""

    blades: Blades | None
    shading: Block
    tally: Download | None

    def draw(self, canvas: Canvas) -> None:
        """Rasterise it."""
        if self.blades:
            self.blades.draw(canvas)


class Meadow:
    """The grass of a scene."""

    def __init__(self, gpu: Gpu, scene: Scene, ground: Ground, noise: Block) -> None:
        self._gpu, self._ground, self._noise = gpu, ground, noise
        layers = [Layer(gpu, each, scene.output.quality) for each in scene.grass if each.density]
        self._layer = next(iter(layers), None)
        self._cascades = 0 if scene.output.quality == "draft" else 3

    def plan(self, moment: Moment) -> list[Cascade]:
        """The shadow maps that the frame needs. This may wait for the device."""
        layer = self._layer
        return fit_cascades(layer, self._ground, moment, self._cascades) if layer else []

    def grow(self, queues: Queues, moment: Moment, cascades: list[Cascade]) -> Growth:
        """Grow the frame's blades and draw their shadows."""
        if self._layer is None:
            return Growth(None, {"grass": None, "meadow": None, "blade_shadows": NO_CASCADES}, None)
        land = {"ground": self._ground.seen_from(moment.eye.position), "noise": self._noise}
        with self._gpu.timed("grass"):
            blades = self._layer.grow(queues, moment, land, cascades[-1].range_m if cascades else 0)
        with self._gpu.timed("shadows"):
            shadows = cast_shadows(self._gpu, queues, blades, cascades)
        shading = {
            "grass": blades.blocks["grass"],
            "meadow": {"blades": blades.records},
            "blade_shadows": shadows,
        }
        return Growth(blades, shading, blades.tally)
