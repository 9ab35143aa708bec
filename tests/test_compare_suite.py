"""Suite files, `offline-render test`, and the pytest plugin."""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree as ET

import numpy as np
import pytest
from compare_support import AWKWARD_NAME, save, texture
from PIL import Image

from offline_render import InputError
from offline_render.cli import main
from offline_render.compare import DEFAULT, EXACT, PERCEPTUAL, load_suite
from offline_render.compare.display import png_of
from offline_render.compare.golden import check_frame
from offline_render.output.read_image import read_image


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def suite_of(text):
    Path("project").mkdir(exist_ok=True)
    Path("project/hill.toml").write_text("[fog]\ndensity = 0.01\nanisotropy = 0.2\n[[grass]]")
    Path("project/suite.toml").write_text(text)
    return load_suite("project/suite.toml")


def test_a_case_builds_on_the_top_of_the_file():
    suite = suite_of("""
        size = [64, 32]
        frames = "1-5x2"
        set.seed = 3
        tolerance = { profile = "perceptual", threshold = 9 }
        [[case]]
        scene = "hill.toml"
        set.fog.density = 0.02
        tolerance.max_share = 0.5
        [[case]]
        name = "bare"
        frames = [7, 2]
        size = [8, 8]
        tolerance = "exact"
    """)
    hill, bare = suite.cases
    assert (hill.name, hill.frames, hill.scene.output.size) == ("hill", (1, 3, 5), (64, 32))
    assert (hill.scene.fog.density.at(0), hill.scene.fog.anisotropy.at(0)) == (0.02, 0.2)
    assert hill.tolerance == PERCEPTUAL.changed(threshold=9, max_share=0.5)
    assert (bare.frames, bare.scene.output.size, bare.scene.seed) == ((2, 7), (8, 8), 3)
    assert bare.tolerance == EXACT
    assert suite.golden_of(bare, 7) == Path("project/golden/bare-0007.png")
    assert suite.matching(["b*"]) == [bare]
    with pytest.raises(InputError, match="It has hill, bare"):
        suite.matching(["dale"])


def test_paths_in_a_suite_count_from_its_folder():
    mask = save(Path("project/mask.png"), texture()).absolute()
    changes = "set.grass.0 = { mask = 'mask.png', region = [0, 0, 1, 1] }"
    (case,) = suite_of(f"[[case]]\nscene = 'hill.toml'\n{changes}").cases
    assert case.scene.grass[0].mask == mask


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "tests nothing"),
        ("[[case]]", "needs a `scene`"),
        ("[[case]]\nscene = 'absent.toml'", "case absent: .*cannot read"),
        ("[[case]]\nname = 'a'\n[[case]]\nname = 'A'", "two cases"),
        ("[[case]]\nname = '../a'", "fit for a file name"),
        ("[[case]]\nname = 'a'\nframe = 1", "Did you mean frames"),
        ("[[case]]\nname = 'a'\nframes = 0", "first frame is 1"),
        ("[[case]]\nname = 'a'\nframes = []", "frames"),
        ("[[case]]\nname = 'a'\nset.fog.densty = 1", "case a: .*Did you mean density"),
        ("[[case]]\nname = 'a'\nset = ['seed=1']", r"set: must be a table"),
        ("tolerance = 'loose'", "perceptual"),
        ("tolerance.treshold = 1", "Did you mean threshold"),
    ],
)
def test_a_bad_suite_is_refused_by_name(text, message):
    with pytest.raises(InputError, match=message):
        suite_of(text)


def test_a_suite_goes_from_no_goldens_through_failures_to_passing(capsys):
    def run(*options):
        code = main(["test", "--json", *options])
        return code, json.loads(capsys.readouterr().out)

    case = f"name = {json.dumps(AWKWARD_NAME)}\nsize = [32, 16]\nframes = '1-4'"
    Path("suite.toml").write_text(f"[[case]]\n{case}")
    goldens = [Path("golden", f"{AWKWARD_NAME}-000{number}.png") for number in (1, 2, 3, 4)]
    code, result = run()
    assert (code, len(result["failed"]), Path("golden").exists()) == (1, 4, False)

    code, result = run("--update")
    assert (code, result["updated"]) == (0, list(map(str, goldens)))
    made_by = read_image(goldens[0]).text
    assert "Mesa" in made_by["Driver"]
    assert made_by["Renderer"].startswith("offline-render ")

    near, far = (np.array(Image.open(path)) for path in goldens[:2])
    near[0, 0] ^= 1
    goldens[0].write_bytes(png_of(near, made_by))
    goldens[1].write_bytes(png_of(far // 2, {"Driver": "Mesa 1.0", "Renderer": "offline-render 0"}))
    goldens[2].write_bytes(goldens[2].read_bytes()[:-20])
    assert run()[0] == 1
    root = ET.parse("out/test/junit.xml").getroot()
    assert (root.get("tests"), root.get("failures")) == ("4", "2")
    cases = list(root.iter("testcase"))
    assert [case.get("name") for case in cases] == [path.stem for path in goldens]
    assert "driver was Mesa 1.0" in cases[1].findtext("failure")
    assert "renderer was offline-render 0;" in cases[1].findtext("failure")
    assert "damaged" in cases[2].findtext("failure")
    assert Path("out/test/report.html").exists()

    kept = goldens[0].read_bytes()
    assert run("--update")[1]["updated"] == list(map(str, goldens[1:3]))
    assert goldens[0].read_bytes() == kept
    assert run("--profile", "exact")[1]["failed"] == [goldens[0].stem]


def test_a_case_that_cannot_be_rendered_is_an_error_and_the_others_still_run():
    Path("hills.png").write_text("no image")
    cases = "{ name = 'a', set.terrain.heightmap = 'hills.png' }, { name = 'b' }"
    Path("suite.toml").write_text(f"size = [32, 16]\ncase = [{cases}]")
    assert main(["test", "--update"]) == 4
    assert "hills.png" in ET.parse("out/test/junit.xml").findtext(".//error")
    assert [path.name for path in Path("golden").iterdir()] == ["b-0001.png"]


def test_a_frame_with_a_nan_becomes_no_golden():
    radiance = np.ones((32, 48, 3), np.float32)
    radiance[3, 4, 1] = np.nan
    frame = SimpleNamespace(rgb=texture(), layers={"linear": radiance})
    assert check_frame(frame, Path("a.png"), DEFAULT, {}, update=True).failed
    assert not Path("a.png").exists()


USERS_TEST = """
import numpy as np
from offline_render.testing import assert_matches_golden

def test_same():
    assert_matches_golden(np.full((8, 8, 3), 100, np.uint8), "same.png")

def test_changed():
    assert_matches_golden(np.full((8, 8, 3), 101, np.uint8), "changed.png", "exact")

def test_new():
    assert_matches_golden(np.zeros((8, 8), np.uint8), "more/new.png")
"""


def test_a_users_pytest_fails_on_goldens_and_updates_them():
    def run(*options):
        command = [sys.executable, "-m", "pytest", "-p", "offline_render.testing", *options]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout

    Path("test_mine.py").write_text(USERS_TEST)
    for name in ("same.png", "changed.png"):
        save(Path(name), np.full((8, 8, 3), 100, np.uint8))
    assert "2 failed, 1 passed" in run()
    assert len(list(Path("out/golden").glob("*.html"))) == 2

    output = run("--update-goldens")
    assert "3 passed" in output
    assert output.split("updated goldens")[1].splitlines()[1:3] == ["changed.png", "more/new.png"]
    assert Image.open("changed.png").convert("RGB").getpixel((0, 0)) == (101, 101, 101)
    assert not list(Path("out/golden").iterdir())
