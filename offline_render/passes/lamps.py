"""The scene's point and spot lights, as shaders/shade/lamps.glsl takes them."""

import math

import numpy as np

from offline_render.passes.blocks import Block
from offline_render.passes.moment import Moment
from offline_render.scene import Ground, Light


def place_lamp(light: Light, moment: Moment, ground: Ground) -> Block:
    """A `Lamp`, measured from the camera."""
    time = moment.time
    position = light.position.at(time)
    if light.above_ground:
        position[2] += ground(position[0], position[1])
    axis = light.direction.at(time)
    edge = math.radians(light.cone.at(time)) / 2
    beam = math.cos(edge), math.cos(edge * (1 - light.softness))
    return {
        "position": moment.eye_offset(position),
        "candela": light.intensity.at(time) * light.color.at(time),
        "axis": axis / max(float(np.linalg.norm(axis)), 1e-9),
        "beam_cosines": beam if light.type == "spot" else (-3.0, -2.0),  # every cosine is inside
        "radius": light.radius,
    }
