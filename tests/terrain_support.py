"""Draws the terrain's mesh alone, and gives references to compare it with."""

import math
from dataclasses import dataclass

import numpy as np

from offline_render.passes.queues import FIRST_CAPACITIES, Queues
from offline_render.passes.raster import Canvas
from offline_render.passes.terrain import Ground
from offline_render.passes.view import NEAR_M, PLANET_RADIUS_M, Eye, View
from offline_render.scene import Pose, Terrain
from offline_render.scene.pose import orient


def ground_of(gpu, folder, heights, size_m, **keys):
    """The ground of a float map whose row 0 is the south, with no added relief unless asked."""
    path = folder / "map.r32"
    heights[::-1].astype("<f4").tofile(path)
    limits = [float(heights.min()), float(heights.max())]
    file = {"heightmap": path, "raw_size": heights.shape[::-1], "height_range": limits}
    return Ground(gpu, Terrain.model_validate({"size": size_m, "detail": 0} | file | keys), seed=1)


def eye_at(position, azimuth, pitch, fov=50, size=(96, 54)):
    a, p = math.radians(azimuth), math.radians(pitch)
    sight = (math.sin(a) * math.cos(p), math.cos(a) * math.cos(p), math.sin(p))
    return Eye(Pose(np.array(position, float), orient([sight]), math.radians(fov)), size)


@dataclass
class Drawing:
    eye: Eye
    view: View
    keys: np.ndarray  # [row, column, sample]
    patches: int

    @property
    def scales(self):
        """log2 of the size of each pixel's cell, in samples of the map."""
        return (self._centres & np.uint64(63)).astype(int) - 32

    @property
    def depths(self):
        with np.errstate(divide="ignore"):
            return NEAR_M / (self._centres >> np.uint64(32)).astype(np.uint32).view(np.float32)

    @property
    def points(self):
        """x, y and altitude of what the centre of each pixel shows, for those that show land."""
        rows, columns = np.nonzero(self._centres)
        pixels = np.stack([columns + 0.5, rows + 0.5, np.ones(len(rows))], axis=1)
        offsets = pixels @ self.view.ray_from_pixel.T / NEAR_M * self.depths[rows, columns, None]
        offsets[:, 2] += _drop(offsets)
        return offsets + self.eye.position

    def pixels_of(self, points):
        offsets = points - self.eye.position
        offsets[:, 2] -= _drop(offsets)
        clip = offsets @ self.view.clip_from_world[:, :3].T
        return clip[:, :2] / clip[:, 3:]

    @property
    def _centres(self):
        return self.keys[..., self.view.samples // 2]


def _drop(offsets):
    return (offsets[:, :2] ** 2).sum(axis=1) / (2 * PLANET_RADIUS_M)


def draw(gpu, quadtree, eye):
    capacities, demands = dict(FIRST_CAPACITIES), None
    view = next(eye.views("standard", None))
    while demands is None:
        queues = Queues(gpu, capacities)
        patches = quadtree.select(queues, eye)
        canvas = Canvas(gpu, queues, view)
        patches.draw(canvas)
        keys = gpu.download(canvas.keys, np.uint64, (*eye.size[::-1], view.samples))
        queues.close()
        gpu.submit()
        demands = queues.demands()
    return Drawing(eye, view, keys.array().copy(), demands["patches"])


def spline_heights(heights, size_m, places):
    """The Catmull-Rom surface through a map, at places that lie a sample or more inside it."""
    at = (places[:, :2] / size_m + 0.5) * (np.array(heights.shape[::-1]) - 1)
    first, t = np.floor(at).astype(int) - 1, at % 1
    basis = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    weights = t[..., None] ** np.arange(4) @ basis
    columns, rows = (first[:, axis, None] + np.arange(4) for axis in (0, 1))
    near = heights[rows[:, :, None], columns[:, None, :]].astype(float)
    return np.einsum("nr,nrc,nc->n", weights[:, 1], near, weights[:, 0])


def probe(gpu, ground, offsets, origin=(0.0, 0.0)):
    """What tests/shaders/terrain_probe.comp finds at offsets from `origin`, by name."""
    names = ["height", "rough", "east", "north", "open_sky", "soil", "flow", "debris"]
    offsets = np.asarray(offsets, np.float32)
    places, results = gpu.buffer(offsets.nbytes), gpu.buffer(4 * len(names) * len(offsets))
    gpu.upload(places, offsets)
    gpu.run(
        "tests/terrain_probe",
        len(offsets),
        ground=ground.seen_from(np.array(origin)),
        count=len(offsets),
        offsets=places,
        results=results,
    )
    values = gpu.read(results, np.float32, (len(offsets), len(names)))
    return dict(zip(names, values.T.astype(float), strict=True))
