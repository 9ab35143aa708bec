"""The land: its heights, its geomipmapped patches and its shadows."""

from offline_render.gpu import Gpu
from offline_render.passes.terrain.ground import Ground
from offline_render.passes.terrain.patches import Patches, Quadtree
from offline_render.passes.terrain.shadow import LandShadow
from offline_render.scene import Quality, Scene

__all__ = ["Ground", "Land", "Patches"]

_ERROR_PX: dict[Quality, float] = {"draft": 2.0, "standard": 1.0, "high": 0.5, "ultra": 0.5}


class Land:
    """The terrain of a scene."""

    def __init__(self, gpu: Gpu, scene: Scene) -> None:
        self.ground = Ground(gpu, scene.terrain, scene.seed)
        self.quadtree = Quadtree(gpu, self.ground, _ERROR_PX[scene.output.quality])
        self.shadow = LandShadow(gpu, self.ground, scene.output)
