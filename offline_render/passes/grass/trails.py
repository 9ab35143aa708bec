"""The recent paths of colliders, for shaders/grass/colliders.glsl."""

import math
from collections.abc import Sequence

import numpy as np

from offline_render.gpu import Gpu
from offline_render.passes.blocks import Block, Vector
from offline_render.passes.moment import Moment
from offline_render.scene import Collider

_STRETCHES = 32  # straight ones, in a trail
_SHOULDER = 1.7  # times the radius; see clearing_angle() in the shader
_JUST_BEFORE_S = 1e-6


def trails_of(gpu: Gpu, colliders: Sequence[Collider], moment: Moment) -> Block:
    """The `colliders` block."""
    if not colliders:
        # Lavapipe reads the first point even so, for a thread that is not active.
        return {"trails": [], "count": 0, "points": gpu.scratch_buffer("trails", 64)}
    trails, points, first = [], [], 0
    for collider in colliders:
        path = _path(collider, float(moment.time))
        path[:, :2] -= moment.eye.position[:2]
        margin = _SHOULDER * path[:, 3].max()
        bounds = *(path[:, :2].min(axis=0) - margin), *(path[:, :2].max(axis=0) + margin)
        trails.append({"bounds": bounds, "first": first, "last": first + len(path) - 1})
        points.append(path)
        first += len(path)
    data = np.concatenate(points).astype(np.float32)
    buffer = gpu.scratch_buffer("trails", data.nbytes)
    gpu.upload(buffer, data)
    return {"trails": trails, "count": len(trails), "points": buffer}


def _path(collider: Collider, now: float) -> Vector:
    """Rows of TrailPoint, oldest first. Their times are fixed, so a trail does not creep."""
    recovery, times, jumps = collider.recovery, [now, now], []
    if recovery > 0:
        step = recovery / _STRETCHES
        latest = math.ceil(now / step)
        jumps = [t for t in collider.position.jumps if now - recovery < t <= now]
        grid = [k * step for k in range(latest - _STRETCHES - 1, latest)]
        times = sorted([*grid, *jumps, *(t - _JUST_BEFORE_S for t in jumps), now])
    rows = []
    for time in times:
        healed = min((now - time) / recovery, 1) if recovery else 0
        pressure = 1 - healed * healed * (3 - 2 * healed)
        place = collider.position.components(time)
        rows.append((*place, collider.radius.at(time), pressure, time not in jumps))
    return np.array(rows)
