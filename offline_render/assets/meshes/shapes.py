"""The built-in shapes, each filling the cube from -0.5 to 0.5."""

import numpy as np

from offline_render.assets.meshes.model import Floats, Mesh, Part
from offline_render.scene.sections.objects import Shape

_AROUND = 128  # an outline is then within 0.03% of the radius of its circle


def make_shape(shape: Shape) -> Mesh:
    """With exact normals."""
    if shape == "box":
        corners = np.array(list(np.ndindex(2, 2, 2))) - 0.5
        sides = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
        return Mesh((Part(corners, np.array(sides)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)),))
    if shape == "sphere":
        angles = np.linspace(0, np.pi, _AROUND // 2 + 1)
        normals = np.column_stack([np.sin(angles), -np.cos(angles)]).round(12)
        return Mesh((_turned(normals / 2, normals),))
    outline = np.array([[0, -0.5], [0.5, -0.5], [0.5, 0.5], [0, 0.5]])
    facings = np.array([[0.0, -1], [1, 0], [0, 1]])
    return Mesh(tuple(_turned(outline[i : i + 2], facings[[i, i]]) for i in range(len(facings))))


def _turned(profile: Floats, normals: Floats) -> Part:
    """On a lathe. The rows of both are distance from the axis, and height."""
    angles = np.linspace(0, 2 * np.pi, _AROUND, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles), np.ones(_AROUND)])
    swept = ((rows[:, None, [0, 0, 1]] * ring).reshape(-1, 3) for rows in (profile, normals))
    here = np.arange(len(profile) * _AROUND).reshape(-1, _AROUND)
    beside = np.roll(here, -1, axis=1)
    corners = [here[:-1], beside[:-1], beside[1:], here[:-1], beside[1:], here[1:]]
    return Part(next(swept), np.stack(corners, axis=-1).reshape(-1, 3), next(swept))
