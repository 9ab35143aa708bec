"""What each quality preset asks of the passes."""

from dataclasses import dataclass

from offline_render.scene import Quality


@dataclass(frozen=True)
class Preset:
    """Sample counts and levels of detail."""

    samples: int  # in each view
    views: int  # accumulated into a frame
    terrain_error_px: float
    land_shadow_step: float  # of a ray's march toward the sun, as a share of its length so far
    froxel_px: int
    froxel_slices: int
    cloud_step: float  # as a share of the distance from the camera
    cloud_shadow_texels: int
    blade_width_px: float  # blades are thinned and widened to stay about this wide
    blade_tolerance_px: float  # how far their segments may stray from the curve
    blade_shadow_cascades: int


PRESETS: dict[Quality, Preset] = {
    "draft": Preset(2, 1, 2.0, 0.12, 16, 48, 0.012, 192, 1.0, 0.7, 0),
    "standard": Preset(8, 1, 1.0, 0.06, 12, 96, 0.004, 512, 0.6, 0.35, 3),
    "high": Preset(8, 4, 0.5, 0.04, 8, 128, 0.003, 768, 0.35, 0.2, 3),
    "ultra": Preset(8, 16, 0.5, 0.03, 4, 256, 0.002, 1024, 0.2, 0.1, 3),
}
