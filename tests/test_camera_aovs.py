"""The AOVs against the terrain, the exported camera and the next frame."""

import numpy as np
import pytest

from offline_render import Scene
from offline_render.frame import AOVS, CLASSES
from offline_render.passes.view import PLANET_RADIUS_M

SKY, TERRAIN, GRASS = map(CLASSES.index, ("sky", "terrain", "grass"))
SIZE = 96, 64
RISE = np.array([0.2, 0.1])  # of a tilted plane, toward the east and the north


def moving(start, end):
    return [{"t": t, "value": value} for t, value in enumerate((start, end))]


@pytest.fixture(scope="module")
def slope(open_renderer, tmp_path_factory):
    """Two frames of a camera that flies, turns, rolls and zooms over the plane."""
    path = tmp_path_factory.mktemp("slope") / "plane.r32"
    east, north = np.meshgrid(np.linspace(-500, 500, 65), np.linspace(500, -500, 65))
    (200 + RISE[0] * east + RISE[1] * north).astype("<f4").tofile(path)
    camera = {
        "position": moving([10, -40, 30], [16, -35, 32]),
        "look_at": moving([0, 30, 0], [5, 30, 0]),
        "roll": moving(20, 26),
        "fov": moving(70, 64),
    }
    terrain = {"heightmap": str(path), "size": [1000, 1000], "detail": 0}
    output = {"size": SIZE, "fps": 4}
    scene = Scene.from_dict({"output": output, "camera": camera, "terrain": terrain})
    with open_renderer(scene) as renderer:
        frames = list(renderer.frames([2, 3], ["rgb", *AOVS]))
        np.testing.assert_array_equal(
            renderer.camera(3).world_to_ndc, frames[1].camera.world_to_ndc
        )
    return frames


def centres(size):
    return np.stack(np.meshgrid(*(np.arange(side) + 0.5 for side in size)), axis=-1)


def rays(frame):
    """Along the world's axes, and 1 long along the optical axis."""
    camera = frame.camera
    pixels = np.dstack([centres(camera.size), np.ones(camera.size[::-1])])
    return pixels @ np.linalg.inv(camera.intrinsics).T @ camera.world_to_view[:3, :3]


def near_points(frame, reach_m=250):
    near = frame.depth < reach_m
    assert near.mean() > 0.3
    offsets = rays(frame)[near] * frame.depth[near, None]
    offsets[:, 2] += (offsets[:, :2] ** 2).sum(axis=1) / (2 * PLANET_RADIUS_M)
    return near, frame.camera.pose.position + offsets


def test_layers_have_their_shapes_and_agree_on_the_sky(slope):
    frame = slope[0]
    shapes = {name: frame.layers[name].shape[2:] for name in AOVS}
    assert shapes == {"depth": (), "normal": (3,), "albedo": (3,), "motion": (2,), "id": ()}
    assert frame.id.dtype == np.uint8
    assert set(frame.id.flat) == {SKY, TERRAIN}
    sky = frame.id == SKY
    np.testing.assert_array_equal(np.isinf(frame.depth), sky)
    assert not frame.normal[sky].any()
    assert not frame.albedo[sky].any()
    assert 0.005 < frame.albedo[~sky].min() < frame.albedo.max() < 1


def test_unprojected_depth_lands_on_the_terrain(slope):
    _, points = near_points(slope[0])
    np.testing.assert_allclose(points[:, 2], 200 + points[:, :2] @ RISE, atol=0.03)


def test_normals_are_the_terrains(slope):
    near, _ = near_points(slope[0])
    normals = slope[0].normal[near]
    np.testing.assert_allclose(np.linalg.norm(normals, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(np.median(-normals[:, :2] / normals[:, 2:], axis=0), RISE, atol=0.02)


def test_motion_leads_to_where_the_next_camera_sees_each_point(slope):
    frame, following = slope
    near, points = near_points(frame)
    sky = frame.id == SKY
    for chosen, places, w in ((near, points, 1), (sky, rays(frame)[sky], 0)):
        ndc = np.column_stack([places, np.full(len(places), w)]) @ following.camera.world_to_ndc.T
        expected = ndc[:, :2] / ndc[:, 3:] * SIZE - centres(SIZE)[chosen]
        assert np.abs(expected).mean() > 0.5
        np.testing.assert_allclose(frame.motion[chosen], expected, atol=0.01)


MEADOW = Scene.from_dict(
    {
        "output": {"size": SIZE, "fps": 12},
        "camera": {"position": [0, 0, 0.6], "look_at": [0, 1, 0.25], "fov": 18},
        "wind": {"speed": 9},
        "grass": {"density": 60, "width": 0.015, "region": [-1, 0, 1, 3]},
    }
)


@pytest.fixture(scope="module")
def meadow(open_renderer):
    with open_renderer(MEADOW) as renderer:
        return list(renderer.frames([2, 3], AOVS))


def test_motion_warps_blades_in_the_wind_onto_the_next_frame(meadow):
    frame, following = meadow
    assert np.abs(frame.motion[frame.id == TERRAIN]).max() < 1e-3
    target = np.floor(centres(SIZE) + frame.motion).astype(int)
    moved = (np.linalg.norm(frame.motion, axis=-1) > 2) & ((target >= 0) & (target < SIZE)).all(-1)
    assert moved.mean() > 0.05
    columns, rows = target[moved].T

    def same_blade(albedo):
        return (np.abs(albedo / frame.albedo[moved] - 1).max(axis=1) < 0.02).mean()

    assert same_blade(following.albedo[rows, columns]) > 0.7
    assert same_blade(following.albedo[moved]) < 0.4


def test_blades_are_green_and_face_the_camera(meadow):
    frame = meadow[0]
    blades = frame.id == GRASS
    assert np.median(frame.albedo[blades], axis=0).argmax() == 1
    assert ((frame.normal * rays(frame)).sum(axis=-1)[blades] < 0).mean() > 0.9


def test_depth_and_id_are_never_averaged(open_renderer, meadow):
    """At high quality a pixel has 32 samples in four views, but the ground stays the ground."""
    with open_renderer(MEADOW.with_values({"output.quality": "high"})) as renderer:
        frame = renderer.render(2, ["depth", "id"])
    heights = frame.camera.pose.position[2] + rays(frame)[..., 2] * frame.depth
    np.testing.assert_allclose(heights[frame.id == TERRAIN], 0, atol=1e-3)
    assert (frame.id == meadow[0].id).mean() > 0.9


def test_a_view_shows_its_aov_without_the_films_look(open_renderer, meadow):
    values = {"output.view": "normal", "film.vignette": 3, "film.grain": 0.5, "camera.f_stop": 1}
    with open_renderer(MEADOW.with_values(values)) as renderer:
        picture = renderer.render(2, ["rgb"]).rgb
    np.testing.assert_allclose(picture, 127.5 * (meadow[0].normal + 1), atol=0.6)
