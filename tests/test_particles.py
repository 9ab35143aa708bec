"""Particles fly, blur and hide as geometry says, and keep frames independent."""

import math

import numpy as np
import pytest

from offline_render import Scene
from offline_render.frame import CLASSES
from offline_render.gpu import Gpu

PARTICLE = CLASSES.index("particle")
FPS, FALL_SPEED = 24, 12
LAYERS = ("linear", "depth", "motion", "id")

# A level camera high above the ground, in still air. Balls that hardly stray fall past it.
BALLS = {"kind": "pollen", "density": 0.05, "size": 0.06, "range": 10, "height": 1e4}
STILL = Scene.from_dict(
    {
        "output": {"size": [120, 160], "fps": FPS},
        "camera": {"position": [0, 0, 50], "look_at": [0, 100, 50]},
        "wind": {"speed": 0},
        "particles": {**BALLS, "fall_speed": FALL_SPEED, "color": [0, 0, 0], "shutter_angle": 0},
    }
)


@pytest.fixture(scope="module")
def renderer(open_renderer):
    with open_renderer(STILL) as opened:
        yield opened


@pytest.fixture(scope="module")
def render(renderer):
    def of(values, number=1):
        renderer.load(STILL.with_values(values))
        return renderer.render(number, LAYERS)

    return of


def opacity(frame, empty):
    return 1 - frame.linear[..., 1] / empty.linear[..., 1]


@pytest.fixture(scope="module")
def empty(render):
    return render({"particles": None})


@pytest.fixture(scope="module")
def lone(render):
    """Values that leave one sharp ball near the middle, and their frame."""
    for seed in range(60):
        values = {
            "seed": seed,
            "particles.region": [-1.3, 1.5, 1.3, 5.5],
            "particles.density": 0.12,
        }
        frame = render(values)
        rows, columns = np.nonzero(frame.id == PARTICLE)
        if len(rows) > 5 and np.ptp(frame.depth[rows, columns]) == 0 and abs(rows - 80).max() < 40:
            return values, frame
    pytest.fail("no seed gives a lone ball")


def test_a_ball_is_in_depth_and_motion_where_it_is_in_the_picture(lone, empty):
    _, frame = lone
    covered = frame.id == PARTICLE
    assert opacity(frame, empty)[covered].min() > 0.3
    np.testing.assert_array_equal(frame.depth[~covered], empty.depth[~covered])
    px_per_m = frame.camera.intrinsics[0, 0] / frame.depth[covered][0]
    speed = frame.motion[covered][:, 1] / px_per_m * FPS
    assert speed == pytest.approx(FALL_SPEED, rel=0.22)  # sizes fall at up to a fifth more or less


def test_motion_leads_to_the_same_ball_in_the_next_frame(render, lone):
    values, frame = lone
    place = np.argwhere(frame.id == PARTICLE).mean(axis=0)
    later = render(values, 2)
    same = abs(later.depth - frame.depth[frame.id == PARTICLE][0]) < 0.02
    shift = frame.motion[frame.id == PARTICLE].mean(axis=0)[::-1]
    assert np.argwhere(same).mean(axis=0) == pytest.approx(place + shift, abs=0.6)


@pytest.mark.parametrize(
    ("table", "angle"), [("particles", 90), ("particles", 360), ("camera", 180)]
)
def test_a_streak_is_as_long_as_speed_and_shutter_say(render, lone, table, angle):
    values, sharp = lone
    covered = sharp.id == PARTICLE
    column = round(np.nonzero(covered)[1].mean())
    shutter = {**values, "particles.shutter_angle": None, f"{table}.shutter_angle": angle}
    profiles = []
    for each in (values, shutter):
        seen = opacity(render(each), render({**each, "particles": None}))
        profiles.append(seen[:, max(column - 8, 0) : column + 9].sum(axis=1))
    rows = np.arange(160)
    variances = [np.cov(rows, aweights=profile.clip(0), ddof=0) for profile in profiles]
    # Smearing over a length adds a twelfth of its square to the variance, and keeps the sum.
    expected_px = sharp.motion[covered][0, 1] * angle / 360
    assert math.sqrt(12 * (variances[1] - variances[0])) == pytest.approx(expected_px, rel=0.03)
    assert profiles[1].sum() == pytest.approx(profiles[0].sum(), rel=0.03)


def test_small_particles_stop_the_light_that_their_cross_sections_say(render, empty):
    density, size, reach = 400, 0.004, 10
    seen = opacity(render({"particles.density": density, "particles.size": size}), empty)
    mean_square = np.mean(2.2 ** (2 * np.array([-1, -0.4, 0.2, 1]))) * (1 + 0.4**2 / 12)
    depth = density * math.pi / 4 * size**2 * mean_square * (0.775 * reach - 0.275)
    assert seen[50:110, 30:90].mean() == pytest.approx(1 - math.exp(-depth), rel=0.1)


def test_the_wind_carries_them_and_the_camera_does_not(render):
    many = {"particles.density": 1, "particles.fall_speed": 0}
    blown = render({**many, "wind.speed": 10})
    covered = blown.id == PARTICLE
    eastward = blown.motion[covered][:, 0] * blown.depth[covered] / blown.camera.intrinsics[0, 0]
    assert eastward.mean() * FPS == pytest.approx(0.6 * 10, rel=0.1)

    back = render({**many, "camera.position": [0, -0.5, 50]})
    near = np.unique(blown.depth[covered & (blown.depth < 3)])
    assert np.mean([np.isclose(back.depth, depth + 0.5, atol=1e-4).any() for depth in near]) > 0.8


def test_a_leaf_that_passes_the_lens_never_fills_the_picture(renderer):
    leaves = {"kind": "leaves", "density": 4, "size": 0.2, "range": 3, "height": 1e4}
    renderer.load(STILL.with_values({"particles": leaves, "wind.speed": 8}))
    shares = [(frame.id == PARTICLE).mean() for frame in renderer.frames(range(1, 25), ["id"])]
    assert 0 < max(shares) < 0.4


def test_a_wall_hides_what_is_behind_it(render, tmp_path):
    heights = np.zeros((65, 65), np.float32)
    heights[24:27] = 200  # from y = 6 to 8
    heights.tofile(tmp_path / "wall.r32")
    wall = {"terrain": {"heightmap": str(tmp_path / "wall.r32"), "size": [64, 64], "detail": 0}}
    wall |= {"camera.above_ground": False, "particles.density": 2, "particles.range": 20}
    behind = {"particles.region": [-20, 9.5, 20, 30]}
    bare, hidden = render({**wall, "particles": None}), render({**wall, **behind})
    assert (bare.depth < 6).all()
    for name in LAYERS:
        np.testing.assert_array_equal(hidden.layers[name], bare.layers[name])
    assert (render({**wall, **behind, "terrain": None}).id == PARTICLE).any()
    assert (render(wall).id == PARTICLE).any()


def test_fog_veils_a_ball_as_it_would_a_surface(render, lone):
    values, frame = lone
    fog = {
        "fog": {"density": 0.1, "base": 1000, "patchiness": 0, "color": [0, 0, 0], "self_shadow": 0}
    }
    white = {**values, "particles.color": [1, 1, 1]}
    covered = frame.id == PARTICLE
    clear, foggy = (
        (render({**white, **air}).linear - render({**values, **air}).linear)[covered].mean()
        for air in ({}, fog)
    )
    ray = np.linalg.solve(frame.camera.intrinsics, [*np.argwhere(covered).mean(axis=0)[::-1], 1])
    distance = frame.depth[covered][0] * np.linalg.norm(ray)
    assert foggy / clear == pytest.approx(math.exp(-0.1 * distance), rel=0.03)


def test_frames_are_the_same_in_any_order_and_in_tiles(open_renderer, renderer):
    kinds = "leaves", "insects", "fireflies", "pollen", "rain", "snow"
    scene = STILL.with_values(
        {
            "output.size": [75, 42],
            "camera.position": [{"t": 0, "value": [0, 0, 1]}, {"t": 1, "value": [3, 1, 2]}],
            "camera.look_at": [0, 9, 1],
            "wind.speed": [{"t": 0, "value": 1}, {"t": 1, "value": 9}],
            "particles": [{"kind": kind, "range": 6, "density": 8, "size": 0.03} for kind in kinds],
        }
    )
    renderer.load(scene)
    frames = list(renderer.frames([1, 2, 3], LAYERS))
    assert not np.array_equal(frames[0].id, frames[2].id)
    with open_renderer(scene, tile_size=(32, 17)) as tiled:
        for frame in reversed(frames):
            twin = tiled.render(frame.number, LAYERS)
            for name in LAYERS:
                np.testing.assert_array_equal(twin.layers[name], frame.layers[name], err_msg=name)


def test_a_scene_without_particles_runs_no_kernel_for_them(renderer, render, monkeypatch):
    run, names = Gpu.run, []

    def recorded(gpu, name, grid, /, **arguments):
        names.append(name)
        run(gpu, name, grid, **arguments)

    def kernels(values):
        render(values)  # which fills the tables that later frames reuse
        names.clear()
        renderer.render(1, LAYERS)
        return set(names)

    monkeypatch.setattr(Gpu, "run", recorded)
    plain = kernels({"particles": None})
    assert not any(name.startswith(("particles", "weather")) for name in plain)
    assert kernels({"particles.density": 0, "weather.kind": "clear"}) == plain
    assert {name.split("/")[0] for name in kernels({}) - plain} == {"particles"}
