"""Geomipmapping: no cracks, no pops, and an error within the threshold."""

from itertools import pairwise

import numpy as np
import pytest
from terrain_support import draw, eye_at, ground_of, spline_heights

from offline_render.passes.landforms import bake_land
from offline_render.passes.terrain import Ground, Quadtree
from offline_render.passes.terrain.patches import TRIANGLES_PER_PATCH
from offline_render.scene import Terrain

SIZE_M = np.array([6000.0, 4100.0])


@pytest.fixture(scope="module")
def gpu(open_gpu):
    """A device of its own, as every ground keeps its images until the device closes."""
    with open_gpu() as device:
        yield device


@pytest.fixture(scope="module")
def peaks(gpu):
    """Eroded mountains, on a map with oblong cells whose sides are no whole number of patches."""
    return 500 + 1100 * bake_land(gpu, "mountains", 7, 512)[:411, :499]


@pytest.fixture(scope="module")
def bare(gpu, peaks, tmp_path_factory):
    return ground_of(gpu, tmp_path_factory.mktemp("bare"), peaks, SIZE_M.tolist())


@pytest.fixture(scope="module")
def craggy(gpu):
    return Ground(gpu, Terrain.model_validate({"landform": "mountains", "samples": 256}), seed=3)


def random_eye(random, ground, reach_m, size=(96, 54)):
    """From 30 cm to 10 km above the ground."""
    x, y = random.uniform(-1, 1, 2) * reach_m
    z = ground.height_at(x, y) + np.exp(random.uniform(np.log(0.3), np.log(10_000)))
    return eye_at(
        (x, y, z), random.uniform(0, 360), random.uniform(-60, 0), random.uniform(20, 100), size
    )


def holes(drawing):
    """Empty samples that look further down than any horizon lies, or have land all round them."""
    rows, columns, _ = np.nonzero(drawing.keys == 0)
    pixels = np.stack([columns + 0.5, rows, np.ones(len(rows))], axis=1)
    rays = pixels @ drawing.view.ray_from_pixel.T
    dip = np.sqrt(2 * (drawing.eye.altitude + 100) / 6.36e6)
    below_horizon = rays[:, 2] < -dip * np.hypot(rays[:, 0], rays[:, 1])
    land = drawing.keys.all(axis=-1)
    enclosed = np.pad(land[:-2, 1:-1] & land[2:, 1:-1] & land[1:-1, :-2] & land[1:-1, 2:], 1)
    return int(below_horizon.sum() + (enclosed & ~land).sum())


@pytest.mark.parametrize("error_px", [0.5, 2, 15])
@pytest.mark.parametrize("land", ["bare", "craggy"])
def test_no_sky_shows_through_the_ground(gpu, request, land, error_px):
    ground = request.getfixturevalue(land)
    quadtree = Quadtree(gpu, ground, error_px)
    random = np.random.default_rng(int(10 * error_px))
    for reach_m in [2000] * 6 + [8000] * 4 + [60_000] * 2:
        drawing = draw(gpu, quadtree, random_eye(random, ground, reach_m))
        assert holes(drawing) == 0, drawing.eye.position


@pytest.mark.parametrize(("error_px", "patch_cells"), [(0.5, 4), (1, 4), (4, 4), (1, 8)])
def test_the_error_on_screen_is_within_the_threshold(gpu, peaks, bare, error_px, patch_cells):
    quadtree = Quadtree(gpu, bare, error_px, patch_cells=patch_cells)
    random = np.random.default_rng(5)
    worst = []
    for _ in range(20):
        eye = random_eye(random, bare, 1800, size=(240, 135))
        drawing = draw(gpu, quadtree, eye)
        drawn = drawing.points
        drawn = drawn[(np.abs(drawn[:, :2]) < SIZE_M / 2 - 30).all(axis=1)]
        true = np.column_stack([drawn[:, :2], spline_heights(peaks, SIZE_M, drawn)])
        moved = np.linalg.norm(drawing.pixels_of(true) - drawing.pixels_of(drawn), axis=1)
        worst.append(moved.max(initial=0))
    assert 0.3 * error_px < max(worst) <= error_px


def test_culling_leaves_out_nothing_that_can_be_seen(gpu, peaks, bare):
    """A ridge that was left out would let rays reach land that lies behind it."""
    quadtree = Quadtree(gpu, bare, 0.5)
    random = np.random.default_rng(2)
    for _ in range(6):
        x, y = random.uniform(-1500, 1500, 2)
        eye = eye_at((x, y, bare.height_at(x, y) + 40), random.uniform(0, 360), 0)
        ends = draw(gpu, quadtree, eye).points
        along = np.linspace(0.05, 1, 40)[:, None, None]
        rays = (eye.position + along * (ends - eye.position)).reshape(-1, 3)
        rays = rays[(np.abs(rays[:, :2]) < SIZE_M / 2 - 30).all(axis=1)]
        buried = spline_heights(peaks, SIZE_M, rays) - rays[:, 2]
        assert (buried / np.linalg.norm(rays - eye.position, axis=1) * eye.focal_px).max() < 1


def test_depth_does_not_jump_when_a_patch_changes_level(gpu, bare):
    """The threshold tightens under a still camera, which is too high to see any silhouette."""
    eye = eye_at((0, -1500, 5000), 0, -70, fov=15, size=(64, 36))
    quadtree = Quadtree(gpu, bare, 1)
    changes, jumps, frames = 0, [], []
    for error_px in np.geomspace(1.0, 0.6, 120):
        quadtree.error_px = error_px
        frames.append(draw(gpu, quadtree, eye))
    for before, after in pairwise(frames):
        changed = before.scales != after.scales
        changes += changed.sum()
        jumps.append(np.abs(after.depths / before.depths - 1)[changed].max(initial=0))
    travelled = np.abs(frames[-1].depths / frames[0].depths - 1).max()
    assert changes > 500
    assert max(jumps) < 0.05 * travelled


def test_a_5_cm_step_at_3000_m_survives(gpu, tmp_path):
    heights = np.full((65, 65), 3000.0)
    heights[:, 33:] += 0.05
    ground = ground_of(gpu, tmp_path, heights, [32, 32])
    drawn = draw(gpu, Quadtree(gpu, ground, 0.5), eye_at((0, -2, 3001), 0, -35)).points
    assert drawn[drawn[:, 0] < -0.6, 2] == pytest.approx(3000, abs=0.004)
    assert drawn[drawn[:, 0] > 1.1, 2] == pytest.approx(3000.05, abs=0.004)
    assert (drawn[:, 0] > 1.1).any()


def test_flat_land_collapses_to_few_triangles(gpu, tmp_path):
    ground = ground_of(gpu, tmp_path, np.full((513, 513), 20.0), [512, 512])
    drawing = draw(gpu, Quadtree(gpu, ground, 1), eye_at((0, 0, 120), 30, -60))
    assert drawing.keys.all()
    assert drawing.patches * TRIANGLES_PER_PATCH < 0.005 * 2 * 512**2


def test_geomipmapping_saves_most_triangles(gpu, bare):
    eye = eye_at((0, -100, 6000), 0, -89)
    on, off = (draw(gpu, Quadtree(gpu, bare, 1, geomipmapping=use), eye) for use in (True, False))
    assert np.median(off.scales) == off.scales.min() == 0
    assert on.patches < 0.1 * off.patches


def test_the_horizon_dips_with_the_planets_curve(gpu):
    eye = eye_at((0, 0, 10_000), 0, 0, fov=20, size=(4, 200))
    drawing = draw(gpu, Quadtree(gpu, Ground(gpu, None, 0), 0.25), eye)
    first_row = np.isfinite(drawing.depths[:, 2]).argmax()
    assert first_row - 100 == pytest.approx(eye.focal_px * np.sqrt(2 * 10_000 / 6.36e6), abs=1)
