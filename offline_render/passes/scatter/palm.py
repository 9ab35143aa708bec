"""A date palm: a bowed trunk, arching fronds of stiff leaflets, and a skirt of dead stalks."""

import numpy as np

from offline_render.passes.blocks import Vector
from offline_render.passes.scatter.parts import (
    UP,
    Dice,
    Leaves,
    Limbs,
    Tree,
    children,
    level,
    root_flare,
    unit,
)

_TRUNKS = ((10.5, 0.7), (8.5, 2.1), (5.5, 0.4))  # height and lean, in metres
_OLDEST_FRONDS = (1.5, 1.25, 1.05)  # how far they sink, as 1 less the sine of their elevation
_CROWDED_GROWTH = 1.25
_TRUNK_RADIUS_M = 0.21
_TRUNK_RINGS = 40
_FRONDS, _DEAD_FRONDS = 58, 80
_FROND_M = 3.7
_JOINTS = 9  # along a frond
_LEAFLETS = 130  # on each
_LEAFLET_M = (0.5, 0.042)
_BARE_SHARE = 0.16  # of a frond, at its foot
_GOLDEN_ANGLE = 2.39996
_BARK = (0.17, 0.125, 0.08)


def grow_palm(variant: int, *, crowded: bool) -> Tree:
    """One from a grove has a longer trunk."""
    dice = Dice(4, variant, crowded)
    height_m, lean_m = np.multiply(_TRUNKS[variant], _CROWDED_GROWTH if crowded else 1)
    trunk = _trunk(dice, height_m, lean_m)
    top = trunk.ends[-1, 1]
    # The youngest fronds stand in the middle, and each sinks as it ages.
    ages = (np.arange(_FRONDS) + 0.5) / _FRONDS
    rises = np.arcsin(1 - _OLDEST_FRONDS[variant] * ages)
    fronds = _arcs(dice, top, rises, _FROND_M * (0.8 + 0.2 * ages**0.5))
    hanging = dice.between(-1.25, -0.6, _DEAD_FRONDS)
    dead = _arcs(dice, top - 0.35 * UP, hanging, dice.between(0.9, 3.0, _DEAD_FRONDS))
    taper = np.linspace(1, 0.15, _JOINTS)
    limbs = Limbs.joined(
        trunk,
        Limbs.along(fronds, np.tile(0.022 * taper, (_FRONDS, 1))),
        Limbs.along(dead, np.tile(0.055 * taper, (_DEAD_FRONDS, 1))),
    )
    leaves = _leaflets(dice, fronds, ages)
    return Tree(limbs, leaves, _LEAFLET_M, _BARK, (_TRUNK_RADIUS_M, float(height_m)))


def _trunk(dice: Dice, height_m: float, lean_m: float) -> Limbs:
    """It is rough with the feet of old fronds, most of all under the crown."""
    heights_m = np.append(-1.5, np.linspace(0, height_m, _TRUNK_RINGS))
    shares = heights_m.clip(0) / height_m
    points = np.column_stack([lean_m * shares * (1.6 - 0.6 * shares), 0 * shares, heights_m])
    boss = 1 + 0.7 * np.exp(-(((height_m - heights_m - 0.4) / 0.6) ** 2))
    radii = _TRUNK_RADIUS_M * root_flare(heights_m) * boss * (1 + 0.09 * dice.spread(len(shares)))
    return Limbs.along(points[None], radii[None])


def _arcs(dice: Dice, start: Vector, rises: Vector, lengths_m: Vector) -> Vector:
    """Curves that leave at these elevations and droop, as [curve, joint, axis]."""
    count = len(rises)
    around = level(_GOLDEN_ANGLE * np.arange(count) + 0.2 * dice.spread(count))
    droops = dice.between(0.6, 1.3, count) * (0.25 + np.cos(rises)) * np.cos(rises.clip(max=0))
    angles = rises[:, None] - droops[:, None] * np.linspace(0, 1, _JOINTS) ** 1.7
    steps = np.cos(angles)[..., None] * around[:, None] + np.sin(angles)[..., None] * UP
    steps *= (lengths_m * dice.between(0.85, 1.1, count))[:, None, None] / (_JOINTS - 1)
    return np.asarray(start + np.cumsum(steps, axis=1) - steps)


def _leaflets(dice: Dice, fronds: Vector, ages: Vector) -> Leaves:
    """In two ranks that make a V, and close toward the tip."""
    frond, along, number = children(np.full(_FRONDS, _LEAFLETS))
    count = len(frond)
    joint, within = np.divmod((_BARE_SHARE + (1 - _BARE_SHARE) * along) * (_JOINTS - 1), 1)
    before, after = (fronds[frond, joint.astype(int) + step] for step in (0, 1))
    runs = unit(after - before)
    sides = unit(np.cross(fronds[:, -1] - fronds[:, 0], UP))[frond]
    twists = (0.6 * dice.spread(_FRONDS)[frond] * along)[:, None]
    sides = unit(sides + twists * np.cross(sides, runs))
    faces = np.cross(sides, runs)
    across = sides * (number % 2 * 2 - 1)[:, None] + 0.45 * faces
    axes = unit((0.7 + 2 * along[:, None] ** 4) * runs + across + 0.13 * dice.spread(count, 3))
    normals = unit(np.cross(np.cross(axes, faces + 0.3 * dice.spread(count, 3)), axes))
    centres = before + within[:, None] * (after - before) + 0.42 * _LEAFLET_M[0] * axes
    hues = (1.3 * ages**4 - 0.4 + 0.2 * dice.spread(_FRONDS))[frond] + 0.1 * dice.spread(count)
    return Leaves(centres, axes, normals, runs, hues, np.full(count, 0.6 * _FROND_M))
