"""The land: its heights, its geomipmapped patches and its shadows."""

from offline_render.passes.terrain.ground import Ground
from offline_render.passes.terrain.patches import Patches, Quadtree
from offline_render.passes.terrain.shadow import LandShadow

__all__ = ["Ground", "LandShadow", "Patches", "Quadtree"]
