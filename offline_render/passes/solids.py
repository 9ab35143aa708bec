"""The solid things of a scene, and what they do to the light. See shaders/solids/maps.glsl."""

from offline_render.gpu import Gpu
from offline_render.passes.blocks import Block
from offline_render.passes.moment import Moment
from offline_render.passes.queues import Queues
from offline_render.passes.scatter import Population, Scattering
from offline_render.passes.solid_maps import SolidMap, fit_solid_maps, open_solid_maps
from offline_render.passes.terrain import Ground
from offline_render.scene import Scene


class Solids:
    """They are set up as their shadows are cast, which the fog needs for earlier frames too."""

    def __init__(self, gpu: Gpu, scene: Scene, ground: Ground, noise: Block) -> None:
        self._gpu, self._output, self._ground = gpu, scene.output, ground
        self.scattering = Scattering(gpu, scene, ground, noise) if scene.scatter else None
        self.population: Population | None = None  # at the moment of the last cast

    def __bool__(self) -> bool:
        return self.scattering is not None

    def plan(self, moment: Moment) -> list[SolidMap]:
        """The shadow maps that a moment needs. This may wait for the device."""
        if not self.scattering:
            return []
        tallest_m, range_m = self.scattering.tallest_m, self.scattering.range_m(moment)
        return fit_solid_maps(self._ground, moment, self._output, tallest_m, range_m)

    def cast(self, queues: Queues, moment: Moment, maps: list[SolidMap]) -> Block | None:
        """Record their placing and their shadows, and give `land_shadow.solids`."""
        if not self.scattering:
            return None
        with self._gpu.timed("scatter"):
            self.population = population = self.scattering.place(queues, moment)
        with self._gpu.timed("shadows"):
            canvases = open_solid_maps(self._gpu, queues, maps)
            population.cast(canvases)
            return {
                "maps": [each.block for each in canvases],
                "map_count": len(canvases),
                "shelter": population.shelter(),
                "handover_m": population.handover_m,
            }
