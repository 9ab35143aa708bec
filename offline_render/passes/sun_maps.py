"""Orthographic views from the sun, fitted round what the camera sees of the ground."""

import math
from dataclasses import dataclass

import numpy as np

from offline_render.passes.blocks import Vector
from offline_render.passes.moment import Moment
from offline_render.passes.sky import azimuth_of
from offline_render.passes.terrain import Ground
from offline_render.passes.view import PLANET_RADIUS_M, Eye, View

_MOST_TEXELS = 2**23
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
    return np.asarray(-sun / max(sun[2], 1 / _LONGEST_SHADOW))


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
    points = light_from_world @ roots
    slack_m = 0.02 * range_m + 2 * texel_m
    low = points.min(axis=1) - slack_m
    high = points.max(axis=1) + slack_m + reach_m * light_from_world[:, 2].clip(0)
    seen = _pyramid(moment.eye, range_m) @ light_from_world.T
    low, high = np.clip([low, high], seen.min(axis=0) - slack_m, seen.max(axis=0) + slack_m)
    high[2] += max(_CASTER_RANGE_M, _LONGEST_SHADOW * reach_m)
    if (high <= low).any():
        return None
    return _sun_map(light_from_world, moment.eye, low, high, texel_m)


def _light_from_world(sun: Vector) -> Vector:
    """Its rows point across the sun's rays, up across them, and toward the sun."""
    (east, north), (x, y, z) = azimuth_of(sun), sun.tolist()
    return np.array([[-north, east, 0], [-z * east, -z * north, x * east + y * north], [x, y, z]])


def _pyramid(eye: Eye, range_m: float) -> Vector:
    """The camera, and four corners that enclose what it sees within range."""
    width, height = eye.size
    pixels = np.array([[0, 0, 0], [0, 0, 1], [width, 0, 1], [0, height, 1], [width, height, 1]])
    return np.asarray(range_m * pixels @ eye.block["ray_from_pixel"].T)


def _roots_in_view(ground: Ground, eye: Eye, range_m: float, reach_m: float) -> Vector:
    """Points on the ground, from the camera, that enclose what it sees: [axis, point]."""
    spacing_m = 2.0 ** math.ceil(math.log2(range_m / (_SURVEY_REACH - 2)))
    survey = ground.survey(eye.position, spacing_m, _SURVEY_REACH)
    low, high = eye.footprints(np.array([range_m]), np.array([spacing_m]))
    left, bottom = np.ceil((low[0] - survey.corner) / spacing_m).astype(int)
    right, top = np.floor((high[0] - survey.corner) / spacing_m).astype(int) + 1
    x, y = (survey.corner - eye.position[:2]).tolist()
    points = np.empty((3, top - bottom, right - left))
    points[0] = x + spacing_m * np.arange(left, right)
    points[1] = y + spacing_m * np.arange(bottom, top)[:, None]
    level_m2 = points[0] ** 2 + points[1] ** 2
    drops = eye.altitude - reach_m / 2 + level_m2 / (2 * PLANET_RADIUS_M)
    points[2] = survey.heights[bottom:top, left:right] - drops
    middles, radius_m = points.reshape(3, -1), 1.5 * spacing_m + reach_m / 2
    in_range = level_m2.ravel() + middles[2] ** 2 < (range_m + radius_m) ** 2
    roots = middles[:, in_range & ((eye.sides @ middles).min(axis=0) > -radius_m)]
    roots[2] -= reach_m / 2
    return np.asarray(roots)


def _sun_map(
    light_from_world: Vector, eye: Eye, low: Vector, high: Vector, texel_m: float
) -> SunMap:
    while (high[0] - low[0]) * (high[1] - low[1]) > _MOST_TEXELS * texel_m**2:
        texel_m *= math.sqrt(2)
    # Texels are fixed in the world, so shadows do not crawl as the camera moves.
    corner = low[:2] - (low[:2] + light_from_world[:2] @ eye.position) % texel_m
    columns, rows = np.ceil((high[:2] - corner) / texel_m).clip(3).astype(int).tolist()
    scale = 1 / np.array([texel_m, texel_m, high[2] - low[2]])
    clip_from_world = np.identity(4)
    clip_from_world[:3, :3] = light_from_world * scale[:, None]
    clip_from_world[:3, 3] = -np.append(corner, low[2]) * scale
    size = columns, rows
    return SunMap(View(clip_from_world, np.zeros((3, 3)), size, (0, 0), size, 1), texel_m, scale[2])
