"""A float64 rasteriser to hold the shipped one against.

It shares no method with it. It tests every sample against edge functions in homogeneous
coordinates, so it needs no scanlines, no division by w and no clipping.
"""

from dataclasses import dataclass

import numpy as np

# The column of each row's sample in a pixel. The middle row's sample is the pixel's centre.
SAMPLE_COLUMNS = {1: [0], 2: [0, 1], 4: [3, 1, 2, 0], 8: [0, 3, 6, 1, 4, 7, 2, 5]}


@dataclass(frozen=True)
class Footprint:
    """One primitive, at every sample."""

    inside_px: np.ndarray  # the distance to its outline, negative outside it
    depth: np.ndarray  # of its plane
    depth_per_px: float


def sample_points(size, samples):
    """Homogeneous pixel coordinates: [row, column, sample, (x, y, 1)]."""
    y, x, index = np.indices((size[1], size[0], samples))
    x = x + 0.5 + (np.take(SAMPLE_COLUMNS[samples], index) - samples // 2) / samples
    y = y + 0.5 + (index - samples // 2) / samples
    return np.stack([x, y, np.ones_like(x)], axis=-1)


def footprint(corners, points):
    """Of a flat, convex polygon whose corners are (x, y, z, w) in clip space."""
    corners = corners.astype(np.float64)
    xyw = corners[:, [0, 1, 3]]
    edges = np.cross(xyw, np.roll(xyw, -1, axis=0)) * np.sign(np.linalg.det(xyw[:3]))
    plane = np.linalg.solve(xyw[:3], corners[:3, 2])
    lines = np.vstack([edges, np.array([0, 0, 1]) - plane])  # the last is the near plane
    lengths = np.maximum(np.hypot(lines[:, 0], lines[:, 1]), 1e-30)
    inside_px = (points @ lines.T / lengths).min(axis=-1)
    return Footprint(inside_px, points @ plane, float(lengths[-1]))
