"""Grass: blades grown afresh for every frame, and their shadows."""

from offline_render.passes.grass.blades import Blades, Meadow
from offline_render.passes.grass.shadow import NO_CASCADES, cast_shadows, fit_cascades

__all__ = ["NO_CASCADES", "Blades", "Meadow", "cast_shadows", "fit_cascades"]
