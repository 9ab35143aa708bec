"""The shadows of blades: cascades of orthographic views from the sun."""

from dataclasses import dataclass

from offline_render.passes.grass.thinning import Detail
from offline_render.passes.moment import Moment
from offline_render.passes.sun_maps import fit_sun_map
from offline_render.passes.terrain import Ground
from offline_render.passes.view import View

_FIRST_TEXEL = 0.6  # times a blade's width
_BIAS_TEXELS = 0.5
_CASCADE_RATIO = 3
_SOLE_SHARE = 0.8  # of its range, within which a cascade does not blend; see grass/shadow.glsl


@dataclass(frozen=True)
class Cascade:
    """A shadow map for what lies within a range of the camera."""

    view: View
    range_m: float
    px_per_m: float  # the detail that blades are drawn with
    bias: float  # in units of depth

    @property
    def sole_range_m(self) -> float:
        """No coarser cascade is looked at within this."""
        return _SOLE_SHARE * self.range_m


def fit_cascades(
    ground: Ground, moment: Moment, width_m: float, reach_m: float, detail: Detail
) -> list[Cascade]:
    """The cascades that have grass in view, nearest first."""
    cascades = []
    for index in range(detail.cascades):
        texel_m = _FIRST_TEXEL * width_m * _CASCADE_RATIO**index
        range_m = texel_m * moment.eye.focal_px / detail.texel_px
        if fitted := fit_sun_map(ground, moment, texel_m, range_m, reach_m):
            bias = _BIAS_TEXELS * fitted.texel_m * fitted.depth_per_m
            cascades.append(Cascade(fitted.view, range_m, 0.5 / fitted.texel_m, bias))
    return cascades
