"""What culling, shadows and thinning do to the picture."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from grass_support import lawn

from offline_render.passes.grass.thinning import DETAILS
from offline_render.scene.sections.grass import Head

STANDARD = DETAILS["standard"]
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
MEADOW = {"head": "grass", "density": 1200}


@pytest.fixture
def render(open_renderer, monkeypatch):
    def render(scene, detail=STANDARD):
        monkeypatch.setitem(DETAILS, "standard", detail)
        with open_renderer(scene) as renderer:
            return renderer.render(1)

    return render


def test_culling_by_frustum_and_occlusion_changes_no_pixel(render, tmp_path):
    y = np.linspace(64, -64, 129)[:, None]
    ridges = 2.2 * np.exp(-(((y - 9) / 3) ** 2)) + 12 * np.exp(-(((y - 40) / 6) ** 2))
    np.tile(np.float32(ridges), (1, 129)).tofile(tmp_path / "ridges.r32")
    terrain = {"heightmap": str(tmp_path / "ridges.r32"), "size": [128, 128]}
    view = {
        "camera": {"position": [0, 0, 1.2], "look_at": [1, 9, 0]},
        "output": {"size": [240, 200]},
    }
    scene = lawn(
        MEADOW | {"region": None, "density": 500}, terrain=terrain, sun={"azimuth": 250}, **view
    )
    culled, whole = render(scene), render(scene, replace(STANDARD, culling=False))
    np.testing.assert_array_equal(culled.linear, whole.linear)
    np.testing.assert_array_equal(culled.depth, whole.depth)
    flat = render(scene.with_values({"terrain": None}))
    assert culled.stats.blades < 0.6 * flat.stats.blades < whole.stats.blades


def test_grass_outside_the_view_casts_into_it(render):
    view = {"camera": {"position": [0, 0, 2], "look_at": [0, 0.01, 0], "fov": 12}}
    view |= {"sun": {"elevation": 12, "azimuth": 90}, "output": {"size": [64, 64]}}
    hedge = {"region": [1.6, -3, 3, 3], "density": 2000, "height": 0.7, "stiffness": 20}
    shaded = render(lawn(hedge, **view))
    lit = render(lawn(hedge | {"region": [-3, -3, -1.6, 3]}, **view))
    np.testing.assert_array_equal(shaded.depth, lit.depth)  # bare ground alone is in view
    assert (shaded.linear @ LUMINANCE).mean() < 0.7 * (lit.linear @ LUMINANCE).mean()


@pytest.mark.parametrize(
    ("height", "elevation", "azimuth"), [(1.8, 15, 325), (3.5, 42, 260), (6, 28, 160)]
)
def test_mean_colour_holds_across_the_hand_over(render, height, elevation, azimuth):
    """At this size blades thin from 1 m on, and the ground's material has taken over at 24 m."""
    view = {"camera": {"position": [0, 0, height], "look_at": [0, 12, 0], "fov": 48}}
    view |= {"sun": {"elevation": elevation, "azimuth": azimuth}, "output": {"size": [128, 96]}}
    scene = lawn(MEADOW | {"region": [-30, -2, 30, 54]}, seed=23, **view)
    # A blade that is cut as one chord lies lower and darker than its curve, so these are cut fine.
    thinned, whole = render(scene), render(scene, replace(STANDARD.unthinned(), tolerance_px=0.03))
    assert thinned.stats.blades < 0.05 * whole.stats.blades
    distances = np.median(whole.depth, axis=1)
    for near, far in [(0, 9), (9, 16), (16, 32)]:
        rows = (distances > near) & (distances <= far)
        means = [frame.linear[rows].mean(axis=(0, 1)) for frame in (thinned, whole)]
        np.testing.assert_allclose(*means, rtol=0.05, err_msg=f"from {near} to {far} m")


@pytest.mark.parametrize("head", get_args(Head)[1:])
def test_heads_show_their_colour_and_keep_it_as_they_lose_detail(render, head):
    stems = {"head": head, "head_share": 1, "head_color": [0.5, 0, 0], "dryness": 0, "variation": 0}
    view = {"camera": {"position": [0, 0, 1.3], "look_at": [0, 2.5, 0.5], "fov": 25}}
    scene = lawn(stems | {"density": 60}, sun={"azimuth": 160}, **view)
    reds = []
    for side in (300, 30):
        linear = render(
            scene.with_values({"output.size": [side, side]}), STANDARD.unthinned()
        ).linear
        reds.append(np.mean(linear[..., 0] - 0.9 * linear[..., 1]) / linear[..., 1].mean())
    assert reds[0] > 0.05
    assert reds[1] == pytest.approx(reds[0], rel=0.5)
