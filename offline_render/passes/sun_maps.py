"""Orthographic views from the sun, fitted round what the camera sees of the ground."""

import math
import operator
from dataclasses import dataclass

import numpy as np

from offline_render.passes.blocks import Vector
from offline_render.passes.moment import Moment
from offline_render.passes.sky import azimuth_of
from offline_render.passes.terrain import Ground
from offline_render.passes.view import PLANET_RADIUS_M, Eye, View

_MOST_TEXELS = 2**23
_FEWEST_TEXELS = 3  # a side
_SURVEY_REACH = 24
_LOWEST_SUN = -0.02
_CASTER_RANGE_M = 300.0
_LONGEST_SHADOW = 16.0  # times a thing's height; further on, others have hidden the sun anyway


@dataclass(frozen=True)
class SunMap:
    """The view of a shadow map."""

    view: View
    texel_m: float
    depth_per_m: float


def shadow_per_height(sun: Vector) -> Vector:
    """From a point one metre above level ground to its shadow."""
    return sun / -max(float(sun[2]), 1 / _LONGEST_SHADOW)


def fit_sun_map(
    ground: Ground, moment: Moment, texel_m: float, range_m: float, reach_m: float
) -> SunMap | None:
    """For all that is seen within `range_m`, up to `reach_m` above the ground; None if nothing is.

    This may wait for the device.
    """
    if moment.sun[2] < _LOWEST_SUN:
        return None
    roots = _roots_in_view(ground, moment.eye, range_m, reach_m)
    if not roots.size:
        return None
    light_from_world = _light_from_world(moment.sun)
    slack_m = 0.02 * range_m + 2 * texel_m
    points = light_from_world @ roots
    lows, highs = points.min(axis=1).tolist(), points.max(axis=1).tolist()
    pyramid = (light_from_world @ _pyramid(moment.eye, range_m)).tolist()
    rises = light_from_world[:, 2].tolist()
    low, high = [], []
    for least, greatest, seen, rise in zip(lows, highs, pyramid, rises, strict=True):
        first, last = min(seen) - slack_m, max(seen) + slack_m
        low.append(min(max(least - slack_m, first), last))
        high.append(min(max(greatest + slack_m + reach_m * max(rise, 0), first), last))
    high[2] += max(_CASTER_RANGE_M, _LONGEST_SHADOW * reach_m)
    if any(map(operator.le, high, low)):
        return None
    return _sun_map(light_from_world, moment.eye, low, high, texel_m)


def _light_from_world(sun: Vector) -> Vector:
    """Its rows point across the light and level, across it and upward, and at the sun."""
    east, north = azimuth_of(sun)
    x, y, z = sun.tolist()
    return np.array([[-north, east, 0], [-z * east, -z * north, x * east + y * north], [x, y, z]])


def _pyramid(eye: Eye, range_m: float) -> Vector:
    """As columns: the camera, and four corners that enclose what it sees within range."""
    width, height = eye.size
    pixels = [[0, 0, width, 0, width], [0, 0, 0, height, height], [0, 1, 1, 1, 1]]
    return np.asarray(range_m * eye.block["ray_from_pixel"] @ pixels)


def _roots_in_view(ground: Ground, eye: Eye, range_m: float, reach_m: float) -> Vector:
    """As columns: points on the ground, from the camera, that enclose what it sees within range."""
    spacing_m = 2.0 ** math.ceil(math.log2(range_m / (_SURVEY_REACH - 2)))
    survey = ground.survey(eye.position, spacing_m, _SURVEY_REACH)
    lattice = survey.within(*eye.footprint(range_m, spacing_m))
    roots = (lattice - eye.position[:, None, None]).reshape(3, -1)
    level_m2 = roots[0] ** 2 + roots[1] ** 2
    roots[2] -= level_m2 / (2 * PLANET_RADIUS_M)
    middles, radius_m = roots.copy(), 1.5 * spacing_m + reach_m / 2
    middles[2] += reach_m / 2
    in_view = (eye.sides @ middles).min(axis=0) > -radius_m
    in_range = level_m2 + middles[2] ** 2 < (range_m + radius_m) ** 2
    return roots.compress(in_view & in_range, axis=1)


def _sun_map(
    light_from_world: Vector, eye: Eye, low: list[float], high: list[float], texel_m: float
) -> SunMap:
    (left, bottom, far), (right, top, near) = low, high
    while (right - left) * (top - bottom) > _MOST_TEXELS * texel_m**2:
        texel_m *= math.sqrt(2)
    # Texels are fixed in the world, so shadows do not crawl as the camera moves.
    x, y = (light_from_world[:2] @ eye.position).tolist()
    left -= (left + x) % texel_m
    bottom -= (bottom + y) % texel_m
    columns, rows = (math.ceil(side_m / texel_m) for side_m in (right - left, top - bottom))
    size = max(columns, _FEWEST_TEXELS), max(rows, _FEWEST_TEXELS)
    texels_per_m, depth_per_m = 1 / texel_m, 1 / (near - far)
    across, up, sunward = light_from_world.tolist()
    shifted = np.array([[*across, -left], [*up, -bottom], [*sunward, -far], [0, 0, 0, 1]])
    clip_from_world = shifted * [[texels_per_m], [texels_per_m], [depth_per_m], [1]]
    view = View(clip_from_world, np.zeros((3, 3)), size, (0, 0), size, 1)
    return SunMap(view, texel_m, depth_per_m)
