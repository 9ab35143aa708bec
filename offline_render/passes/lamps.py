"""The scene's point and spot lights, as shaders/shade/lamps.glsl takes them."""

import math

import numpy as np

from offline_render.passes.blocks import Block
from offline_render.passes.moment import Moment
from offline_render.scene import Ground, Light

_METERED_DISTANCE_M = 12.0  # the meter stands this far from a lamp, or as far as the camera does


def place_lamp(light: Light, moment: Moment, ground: Ground) -> Block:
    """A `Lamp`, measured from the camera."""
    time = moment.time
    axis = light.direction.at(time)
    edge = math.radians(light.cone.at(time)) / 2
    beam = math.cos(edge), math.cos(edge * (1 - light.softness))
    return {
        "position": moment.eye_offset(light.position.at(time), ground, light.above_ground),
        "candela": light.intensity.at(time) * light.color.at(time),
        "axis": axis / max(float(np.linalg.norm(axis)), 1e-9),
        "beam_cosines": beam if light.type == "spot" else (-3.0, -2.0),  # every cosine is inside
        "radius": light.radius,
    }


def metered_lux(lamps: list[Block]) -> float:
    """What the lamps add to the meter's reading. A spot counts for less, the narrower it is."""
    lux = 0.0
    for lamp in lamps:
        share = min((1 - lamp["beam_cosines"][0]) / 2, 1)
        distance_squared = lamp["position"] @ lamp["position"] + _METERED_DISTANCE_M**2
        lux += math.sqrt(share) * lamp["candela"].mean() / distance_squared
    return lux
