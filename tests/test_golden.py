"""Every example scene against its golden image, and proof that the comparison has teeth."""

import math
import platform
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
from render_support import render_in_another_process

from offline_render import load_scene
from offline_render.compare import amplified_difference, compare

ROOT = Path(__file__).parents[1]
SCENES = {path.stem: path for path in sorted((ROOT / "scenes").glob("*.toml"))}
GOLDENS = ROOT / "tests" / "golden"
FAILURES = ROOT / "out" / "golden"
LONGER_SIDE = 192
UPDATE = "./run pytest tests/test_golden.py --update-goldens"


def miniature(name):
    """An example, small and at standard quality."""
    scene = load_scene(SCENES[name])
    scale = LONGER_SIDE / max(scene.output.size)
    size = [math.ceil(side * scale) for side in scene.output.size]
    return scene.with_values({"output.size": size, "output.quality": "standard"})


def middle_frame(scene):
    return scene.output.frame_count // 2 + 1


@pytest.fixture(scope="module")
def picture_of(open_renderer):
    def render(scene):
        with open_renderer(scene) as renderer:
            frame = renderer.render(middle_frame(scene))
        assert np.isfinite(frame.linear).all()
        return frame.rgb

    return render


@pytest.fixture(scope="module")
def meadow(picture_of):
    return picture_of(miniature("meadow"))


def faults(actual, golden, evidence):
    """How a picture departs from a golden file. If it does, the pictures go into `evidence`."""
    pictures, reasons = {"actual": actual}, ("there is no golden image",)
    if golden.exists():
        expected = pictures["expected"] = iio.imread(golden)
        reasons = compare(actual, expected).reasons
        if actual.shape == expected.shape:
            pictures["diff"] = amplified_difference(actual, expected)
    for stale in evidence.glob(f"{golden.stem}.*.png"):
        stale.unlink()
    if reasons:
        evidence.mkdir(parents=True, exist_ok=True)
        for kind, picture in pictures.items():
            iio.imwrite(evidence / f"{golden.stem}.{kind}.png", picture)
    return reasons


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_matches_its_golden(picture_of, pytestconfig, name):
    actual, golden = picture_of(miniature(name)), GOLDENS / f"{name}.png"
    reasons = faults(actual, golden, FAILURES)
    if reasons and pytestconfig.getoption("--update-goldens"):
        GOLDENS.mkdir(exist_ok=True)
        iio.imwrite(golden, actual)
    else:
        assert not reasons, f"Look at out/golden/{name}.*.png. If it is right, run: {UPDATE}"


def test_every_golden_has_a_scene():
    assert {path.stem for path in GOLDENS.glob("*.png")} <= set(SCENES)


def test_a_mismatch_leaves_an_amplified_difference_and_a_match_clears_it(meadow, tmp_path):
    golden, evidence = tmp_path / "meadow.png", tmp_path / "out"
    assert faults(meadow, golden, evidence)
    iio.imwrite(golden, meadow)
    darker = meadow.copy()
    darker[:32] -= 2
    assert faults(darker, golden, evidence)
    diff = iio.imread(evidence / "meadow.diff.png")
    np.testing.assert_array_equal(diff[:32], 96)
    np.testing.assert_array_equal(diff[32:], 128)
    assert not faults(meadow, golden, evidence)
    assert not list(evidence.iterdir())


def test_the_meadow_without_its_fog_fails(picture_of, meadow):
    assert not compare(picture_of(miniature("meadow").with_values({"fog": None})), meadow)


@pytest.mark.parametrize("gain", [0.95, 1.05])
def test_the_meadow_with_five_percent_other_exposure_fails(picture_of, meadow, gain):
    scene = miniature("meadow")
    stops = scene.film.exposure.at(scene.output.time_of(middle_frame(scene))) + math.log2(gain)
    assert not compare(picture_of(scene.with_values({"film.exposure": stops})), meadow)


def test_the_meadow_passes_with_other_rounding(picture_of, meadow):
    """A few units in the last place of every projected corner, which flips some samples."""
    scene = miniature("meadow")
    fov = scene.camera.fov.at(scene.output.time_of(middle_frame(scene)))
    nudged = picture_of(scene.with_values({"camera.fov": fov * (1 + 1e-6)}))
    assert (nudged != meadow).any()
    assert compare(nudged, meadow).reasons == ()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it names an x86 instruction set")
def test_the_meadow_passes_on_an_older_processor(meadow):
    """With SSE4.1 alone the driver has half the lanes, and no half-float instructions."""
    scene = miniature("meadow")
    older = {"GALLIUM_OVERRIDE_CPU_CAPS": "sse4.1", "LP_NATIVE_VECTOR_WIDTH": "128"}
    layers, device = render_in_another_process(scene, middle_frame(scene), **older)
    assert "128 bits" in device
    assert compare(layers["rgb"], meadow).reasons == ()
