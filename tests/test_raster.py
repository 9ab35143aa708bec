"""The shipped rasteriser against a float64 reference, and the seams between its primitives."""

from dataclasses import dataclass

import numpy as np
import pytest
from raster_reference import footprint, sample_points

from offline_render.passes.queues import Queues
from offline_render.passes.raster import Canvas
from offline_render.passes.view import View

SIZE = WIDTH, HEIGHT = 61, 45
FOCAL_PX = 40.0
NEAR = 0.25
ROOMY = 2**13  # shares

# The rasteriser may misplace an outline by this much, which is what hardware rounds corners to.
SLACK_PX = 1 / 256
DEPTH_SLACK = 1e-5  # relative

every_sample_count = pytest.mark.parametrize("samples", [1, 2, 4, 8])
triangles_and_quads = pytest.mark.parametrize("sides", [3, 4])


@dataclass(frozen=True)
class Drawing:
    keys: np.ndarray  # [row, column, sample]
    shares: int | None  # queued for the path of large primitives; None if they did not fit

    @property
    def covered(self):
        return self.keys != 0

    @property
    def depth(self):
        return (self.keys >> 32).astype(np.uint32).view(np.float32)

    @property
    def winner(self):
        return self.keys.astype(np.uint32)


def draw(gpu, polygons, samples, *, size=SIZE, tile=None, capacities=None):
    """Rasterise [polygon, corner, (x, y, z, w)], numbered from 0."""
    polygons = np.float32(polygons)
    origin, tile_size = tile or ((0, 0), size)
    points = gpu.scratch_buffer("points", polygons.nbytes)
    gpu.upload(points, polygons)
    queues = Queues(gpu, capacities or {"shares": ROOMY})
    view = View(np.identity(4), np.identity(3), size, origin, tile_size, samples)
    canvas = Canvas(gpu, queues, view)
    count, sides, _ = polygons.shape
    canvas.draw("tests/raster_draw", count, points=points, sides=sides, count=count)
    queues.close()
    keys = gpu.read(canvas.keys, np.uint64, (*tile_size[::-1], samples))
    demands = queues.demands()
    return Drawing(keys, demands and demands["shares"])


def project(points):
    """From x right, y down and z forward to clip space."""
    x, y, z = np.moveaxis(points, -1, 0)
    clip = FOCAL_PX * x + WIDTH / 2 * z, FOCAL_PX * y + HEIGHT / 2 * z, np.full_like(z, NEAR), z
    return np.float32(np.stack(clip, axis=-1))


def on_screen(pixels):
    """Pixel coordinates, at one depth and with a w that divides exactly."""
    pixels = np.float32(pixels)
    return 2 * np.concatenate([pixels, np.broadcast_to([NEAR, 1], pixels.shape)], axis=-1)


def scatter(sides, count, distances, radii):
    """Flat convex polygons of any tilt and winding, centred in view or just beside it."""
    rng = np.random.default_rng(sides)
    centres = np.append(rng.uniform(-0.8, 0.8, (count, 1, 2)), np.ones((count, 1, 1)), axis=-1)
    centres *= rng.uniform(*distances, (count, 1, 1))
    angles = (np.arange(sides) + rng.uniform(0, 0.9, (count, sides))) * 2 * np.pi / sides
    axes = rng.normal(size=(count, 2, 3)) * rng.uniform(*radii, (count, 1, 1))
    return project(centres + np.stack([np.cos(angles), np.sin(angles)], axis=-1) @ axes)


def beyond_the_guard_band(sides):
    """Wedges that reach from the picture to a million pixels away, wholly before the camera."""
    polygons = scatter(sides, 12, (8, 12), (0.5, 1)).astype(np.float64)
    tips = polygons[:, :1, :2] / polygons[:, :1, 3:] * polygons[..., 3:]
    polygons[..., :2] = tips + 3e5 * (polygons[..., :2] - tips)
    return np.float32(polygons)


FAMILIES = {
    "under a pixel": lambda sides: scatter(sides, 200, (8, 12), (0.02, 0.15)),
    "small": lambda sides: scatter(sides, 100, (8, 12), (0.2, 0.8)),
    "large": lambda sides: scatter(sides, 20, (10, 12), (1, 3)),
    "huge": beyond_the_guard_band,
    "through the near plane": lambda sides: scatter(sides, 12, (0.2, 0.4), (0.05, 0.2)),
    "behind the camera": lambda sides: scatter(sides, 12, (1, 3), (3, 30)),
}


def assert_matches_reference(drawing, polygons):
    rows, columns, samples = drawing.keys.shape
    points = sample_points((columns, rows), samples)
    footprints = [footprint(polygon, points) for polygon in polygons]
    inside_px = np.array([each.inside_px for each in footprints])
    depths = np.array([each.depth for each in footprints])
    slopes = np.array([each.depth_per_px for each in footprints]).reshape(-1, 1, 1, 1)
    slacks = SLACK_PX * slopes + DEPTH_SLACK * np.abs(depths)

    def of_winner(values):
        return np.take_along_axis(values, drawing.winner[None], axis=0)[0][drawing.covered]

    certain = inside_px > SLACK_PX
    assert not (certain.any(axis=0) & ~drawing.covered).any(), "a covered sample is empty"
    assert (of_winner(inside_px) >= -SLACK_PX).all(), "a primitive spills over its outline"
    depth_errors = np.abs(drawing.depth[drawing.covered] - of_winner(depths))
    assert (depth_errors <= of_winner(slacks)).all(), "a depth is wrong"
    assert not (certain & (depths - slacks > drawing.depth)).any(), "a nearer primitive lost"


@every_sample_count
@triangles_and_quads
@pytest.mark.parametrize("family", FAMILIES)
def test_coverage_depth_and_winner_match_the_reference(gpu, family, sides, samples):
    polygons = FAMILIES[family](sides)
    together = draw(gpu, polygons, samples)
    assert len(np.unique(together.winner[together.covered])) > 1
    assert_matches_reference(together, polygons)
    for alone in polygons[:12, None]:  # together, the nearest hide the others' faults
        assert_matches_reference(draw(gpu, alone, samples), alone)


@every_sample_count
def test_a_primitive_that_many_workgroups_share_is_whole(gpu, samples):
    polygons = on_screen([[(-9.3, 3.1), (310.2, -20.7), (290.6, 260.4), (7.7, 230.9)]])
    drawing = draw(gpu, polygons, samples, size=(300, 250))
    assert drawing.shares > 1
    assert_matches_reference(drawing, polygons)


DEGENERATE = {
    "a point": on_screen([(10.5, 10.5)] * 3),
    "a level line": on_screen([(0.5, 10.5), (50.5, 10.5), (20.5, 10.5)]),
    "an upright line": on_screen([(10.5, -900), (10.5, 900), (10.5, 20.5)]),
    "a diagonal": on_screen([(0.5, 0.5), (32.5, 32.5), (16.5, 16.5)]),
    "a repeated corner": on_screen([(3.1, 4.2), (50.3, 40.4), (3.1, 4.2)]),
    "a clipped line": project(np.array([(1.0, 1, -5), (-1, -1, 9), (-1, -1, 9)])),
    "edge on, around the camera": project(np.array([(-9.0, 0, -5), (9, 0, -5), (0, 0, 9)])),
    "behind the camera": project(np.array([(-9.0, -9, -2), (9, -9, -2), (0, 9, -3)])),
    "before the near plane": project(np.array([(-9, -9, 0.1), (9, -9, 0.1), (0, 9, 0.2)])),
    "beside the picture": on_screen([(-30, 10), (10, -30), (-30, -30)]),
    "at the camera": project(np.zeros((3, 3))),
    "all zeros": np.zeros((3, 4)),
    "not a number": np.full((3, 4), np.nan),
}


@every_sample_count
@pytest.mark.parametrize("name", DEGENERATE)
def test_what_has_no_area_in_view_draws_nothing(gpu, name, samples):
    assert not draw(gpu, [DEGENERATE[name]], samples).covered.any()


def test_a_corner_in_the_plane_of_the_camera_is_clipped(gpu):
    polygons = project(np.array([[(0.1, 0.2, 0), (-1, 0.3, 3), (1, -0.9, 2)]]))
    drawing = draw(gpu, polygons, 8)
    assert drawing.covered.any()
    assert_matches_reference(drawing, polygons)


def test_a_tie_in_depth_goes_to_the_higher_number(gpu):
    drawing = draw(gpu, on_screen([[(2, 3), (55, 9), (20, 40)]] * 70), 8)
    assert set(drawing.winner[drawing.covered]) == {69}


def mesh(vertices, sides):
    """The cells of a grid of vertices, whole or halved, wound either way."""
    corners = vertices[:-1, :-1], vertices[:-1, 1:], vertices[1:, 1:], vertices[1:, :-1]
    cells = np.stack(corners, axis=2).reshape(-1, 4, 4)
    if sides == 3:
        cells = np.concatenate([cells[:, [0, 1, 2]], cells[:, [2, 3, 0]]])
    cells[::2] = cells[::2, ::-1].copy()
    return cells


def draw_each(gpu, polygons, samples):
    """How often each sample is covered, and the paths through the rasteriser that did it."""
    counts, paths = 0, set()
    for polygon in polygons:
        drawing = draw(gpu, [polygon], samples)
        counts += drawing.covered
        clipped = (np.abs(polygon[:, :2]) > 1e5 * polygon[:, 3:]).any() or min(polygon[:, 3]) < NEAR
        if drawing.covered.any():
            paths.add("clipped" if clipped else "large" if drawing.shares else "small")
    return counts, paths


@every_sample_count
@triangles_and_quads
@pytest.mark.parametrize("shear", [0, 1 / 3, 1])
def test_edges_through_samples_give_each_to_one_side(gpu, shear, sides, samples):
    square = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]) @ [[1, 0], [shear, 1]]
    rings = np.array([0, 1, 3, 18, 1e6]).reshape(-1, 1, 1) * square + (30.5, 22.5)
    counts, paths = draw_each(gpu, mesh(on_screen(rings), sides), samples)
    assert paths == {"small", "large", "clipped"}
    assert counts.min() == 1
    assert counts.max() == 1


@every_sample_count
def test_neighbours_clip_their_shared_edge_at_the_same_point(gpu, samples):
    """Spokes run through rows of samples to behind the camera, so the last bit of a cut shows."""
    steps = [x + 1j * y for x in range(-3, 4) for y in range(-3, 4) if np.gcd(x, y) == 1]
    spokes = np.array([(step.real, step.imag, 0, 0) for step in sorted(steps, key=np.angle)])
    hub = on_screen([(30.5, 22.5)])
    behind = np.random.default_rng(1).uniform(-3, -1, (len(spokes), 1))
    tips = 777.7 * spokes + hub * np.where([1, 1, 0, 1], behind, 1)
    fan = np.stack(np.broadcast_arrays(hub, tips, np.roll(tips, 1, axis=0)), axis=1)
    counts, _ = draw_each(gpu, fan, samples)
    np.testing.assert_array_equal(counts, 1)


@every_sample_count
@triangles_and_quads
@pytest.mark.parametrize("shear", [1 / 3, 1])
def test_slivers_thinner_than_rounding_overlap_only_on_their_edges(gpu, shear, sides, samples):
    """Rounding can turn such a sliver over, onto its neighbour. It must never open a gap."""
    x, y = np.meshgrid(*[[-1e6, 3.5, 6.5, 12.5, 42.5, 1e6]] * 2)
    polygons = mesh(on_screen(np.stack([x + shear * (y - 6.5), y], axis=-1)), sides)
    counts, _ = draw_each(gpu, polygons, samples)
    assert counts.min() == 1
    doubled = sample_points(SIZE, samples)[counts > 1]
    assert all((footprint(polygon, doubled).inside_px < SLACK_PX).all() for polygon in polygons)


@every_sample_count
@triangles_and_quads
def test_a_floor_that_passes_under_the_camera_has_no_gap_or_overlap(gpu, sides, samples):
    across, along = np.array([(0.96, -0.1, 0.28), (-0.28, -0.8, 0.6)])
    u, v = np.meshgrid([-4e3, -1.9, 0, 0.05, 0.2, 1.7, 4e3], [-4e3, -0.7, 0, 0.05, 2.5, 4e3])
    vertices = project(np.array([0, 0, 1.5]) + u[..., None] * across + v[..., None] * along)
    counts, paths = draw_each(gpu, mesh(vertices, sides), samples)
    assert paths == {"small", "large", "clipped"}
    outline = vertices[[0, 0, -1, -1], [0, -1, -1, 0]]
    floor = footprint(outline, sample_points(SIZE, samples)).inside_px > SLACK_PX
    assert floor.mean() > 0.9
    assert counts.max() == 1
    np.testing.assert_array_equal(counts[floor], 1)


@every_sample_count
@pytest.mark.parametrize("family", FAMILIES)
def test_a_tile_holds_the_keys_of_the_whole_picture(gpu, family, samples):
    polygons = FAMILIES[family](4)
    tile = draw(gpu, polygons, samples, tile=((17, 9), (30, 23)))
    np.testing.assert_array_equal(tile.keys, draw(gpu, polygons, samples).keys[9:32, 17:47])


def test_a_full_queue_is_noticed_and_grows_to_fit(gpu):
    polygons, capacities = FAMILIES["behind the camera"](3), {"shares": 3}
    assert draw(gpu, polygons, 2, capacities=capacities).shares is None
    again = draw(gpu, polygons, 2, capacities=capacities)
    assert 3 < again.shares <= capacities["shares"]
    np.testing.assert_array_equal(again.keys, draw(gpu, polygons, 2).keys)
