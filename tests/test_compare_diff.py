"""`offline-render diff`, from its arguments to its exit code and its files."""

import json
import shutil
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from compare_support import save, save_exr, save_video, texture
from PIL import Image

from offline_render.cli import main
from offline_render.compare import DEFAULT, Ranking, files
from offline_render.compare.pairing import pair_up
from offline_render.output.png import write_png
from offline_render.output.stamp import Stamp


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in "ab":
        for number in (1, 2, 3):
            save(Path(folder, f"{number:04d}.png"), texture(number))


@pytest.fixture
def diff(capsys):
    def run(*arguments):
        code = main(["diff", *map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        result = json.loads(out, parse_constant=pytest.fail) if out else err
        assert code == 2 if not out else code == (0 if result["alike"] else 1)
        return result

    return run


def with_patch(pixels, levels):
    pixels[8:14, 20:26] += levels
    return pixels


def test_identical_pngs_are_alike_without_being_decoded(diff, monkeypatch):
    monkeypatch.setattr(files, "decode_image", pytest.fail)
    result = diff("a", "b", "--profile", "exact")
    assert (result["alike"], result["compared"], result["max_error"]) == (True, 3, 0)
    assert (result["psnr"], result["flip"]) == (None, 0)


def test_the_worst_frame_is_named_measured_and_mapped(diff):
    save(Path("b/0001.png"), with_patch(texture(1), 10))
    save(Path("b/0003.png"), with_patch(texture(3), 64))
    result = diff("a", "b", "--heat-map", "heat.png")
    assert (result["failed"], result["worst"]) == (["0001.png", "0003.png"], "0003.png")
    assert [frame["name"] for frame in result["frames"]] == ["0003.png", "0001.png", "0002.png"]
    assert (result["max_error"], result["differing_share"]) == (64, 36 / (48 * 32))
    assert 0 < result["flip"] < 1
    expected = np.zeros((32, 48, 3))
    expected[8:14, 20:26] = (255, 210, 70)
    np.testing.assert_array_equal(Image.open("heat.png"), expected)


def test_people_are_told_the_same(capsys):
    save(Path("b/0002.png"), with_patch(texture(2), 10))
    assert main(["diff", "a", "b"]) == 1
    out = capsys.readouterr().out
    for text in ("1 of 3 frames differ", "Worst frame: 0002.png", "max error 10", "PSNR", "FLIP"):
        assert text in out


def test_limits_come_from_a_profile_and_from_options(diff):
    pair = ("a/0001.png", save(Path("c.png"), with_patch(texture(1), 2)))
    assert diff(*pair)["alike"]
    assert not diff(*pair, "--profile", "exact")["alike"]
    assert not diff(*pair, "--threshold", "1")["alike"]
    assert not diff(*pair, "--max-flip", "0")["alike"]
    assert "max_share" in diff(*pair, "--max-share", "5")


def test_flip_is_left_out_of_a_passing_sequence_unless_asked_for(diff):
    save(Path("b/0002.png"), with_patch(texture(2), 1))
    assert diff("a", "b")["flip"] is None
    assert diff("a", "b", "--flip")["flip"] > 0


def test_sequences_pair_by_number(diff):
    Path("c").mkdir()
    for number, source in ((1, 1), (2, 2), (4, 3)):
        shutil.copy(f"a/{source:04d}.png", f"c/take{number:02d}.png")
    result = diff("a/####.png", "c/take%02d.png")
    reasons = {frame["name"]: frame["reasons"] for frame in result["frames"]}
    assert result["failed"] == ["frame 3", "frame 4"]
    assert "missing" in reasons["frame 3"][0]
    assert "extra" in reasons["frame 4"][0]


def test_folders_include_subfolders_and_leave_out_hidden_files_and_heat_maps(diff):
    save(Path("a/depth/1.PNG"), texture(1))
    save(Path("b/depth/1.PNG"), texture(2))
    Path("b/._0001.png").write_text("a Mac's resource fork")
    for _ in range(2):
        assert diff("a", "b", "--heat-map", "b/heat.png")["failed"] == ["depth/1.PNG"]


@pytest.mark.parametrize("name", ["x.png", "x.jpg", "x.exr", "x.mp4"])
def test_identical_damaged_files_fail(diff, name):
    whole = Path(name)
    if name == "x.exr":
        save_exr(whole, main={"R": np.float32(texture()[..., 0])})
    elif name == "x.mp4":
        save_video(whole, [texture()], "-c:v", "libx264")
    else:
        save(whole, texture())
    for folder in "ab":
        Path(folder, name).write_bytes(whole.read_bytes()[:-200])
    assert diff(name, name)["alike"]
    assert diff("a", "b")["failed"] == [name]


def test_an_exr_fails_by_any_layer_and_by_a_nan_in_both(diff):
    grey = np.full((32, 32), 0.2, np.float32)
    color = dict.fromkeys("RGB", grey)
    first = save_exr(Path("1.exr"), main=color | {"depth.Z": 100 * grey})
    second = save_exr(Path("2.exr"), main=color | {"depth.Z": 110 * grey})
    layers = diff(first, second, "--report", "r.html")["frames"][0]["layers"]
    assert (layers["color"]["max_error"], layers["depth"]["differing_share"]) == (0, 1)
    broken = save_exr(Path("3.exr"), main=color | {"G": np.nan * grey})
    assert not diff(broken, broken, "--report", "r.html", "--heat-map", "h.png")["alike"]


def test_videos_are_compared_frame_by_frame_and_by_rate(diff):
    frames = [texture(seed) for seed in range(4)]
    clip = save_video(Path("a.mkv"), frames)
    assert diff(clip, save_video(Path("b.mov"), frames, "-c:v", "png"))["alike"]
    assert diff(clip, save_video(Path("c.mkv"), frames[:3]))["failed"] == ["c.mkv, frame 4"]
    assert diff(clip, save_video(Path("d.mkv"), frames, fps=25))["failed"] == ["d.mkv"]
    with_patch(frames[1], 10)
    assert diff(clip, save_video(Path("e.mkv"), frames))["failed"] == ["e.mkv, frame 2"]


def test_a_rendered_png_is_checked_by_its_checksums_and_names_its_device(diff):
    def write(name, pixels, device):
        rows = np.pad(pixels.reshape(len(pixels), -1), [(0, 0), (1, 0)])
        write_png(Path(name), rows, Stamp(bits=8, device=device))
        return Path(name)

    cpu, gpu = write("cpu.png", texture(1), "llvmpipe"), write("gpu.png", texture(2), "H200")
    assert diff("a/0001.png", cpu, "--profile", "exact")["alike"]
    assert "was llvmpipe; this one's is H200" in diff(cpu, gpu)["frames"][0]["reasons"][-1]
    assert diff(cpu, cpu)["alike"]
    cpu.write_bytes(cpu.read_bytes()[:-100] + bytes(100))
    assert not diff(cpu, cpu)["alike"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("empty", "empty"), "nothing to compare"),
        (("a/x####.png", "b/x####.png"), "nothing to compare"),
        (("a", "absent"), "does not exist"),
        (("a", "b/0001.png"), "two of a kind"),
        (("a", "b", "--heat-map", "a/0001.png", "--overwrite"), "is an input"),
        (("a", "b", "--heat-map", "heat.jpg"), "extension"),
        (("a", "b", "--report", "notes.html"), "--overwrite"),
    ],
)
def test_bad_input_is_an_error_and_loses_nothing(diff, arguments, message):
    Path("empty").mkdir()
    Path("notes.html").write_text("mine")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert message in diff(*arguments)
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_an_earlier_heat_map_does_not_outlive_its_difference(diff):
    diff("a/0001.png", "b/0002.png", "--heat-map", "heat.png")
    assert Path("heat.png").exists()
    diff("a/0001.png", "b/0001.png", "--heat-map", "heat.png")
    assert not Path("heat.png").exists()


def test_memory_does_not_grow_with_the_number_of_frames(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0})
    pixels = texture(size=(256, 256))
    pairs = pair_up(save(Path("1.png"), pixels), save(Path("2.png"), pixels + 1))

    def peak_bytes(count):
        tracemalloc.start()
        files.compare_pairs(pairs * count, DEFAULT, flip=False, ranking=Ranking(9, 4 * pixels.size))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert peak_bytes(60) < peak_bytes(10) + pixels.size
