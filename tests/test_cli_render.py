"""The `render` command from end to end, on the CPU driver, with only sky and flat ground."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import imageio.v3 as iio
import numpy as np
import pytest
from output_support import decode_video, files_in

from offline_render.cli import main
from offline_render.renderer import Renderer
from offline_render.scene import load_scene

SCENE = """
[output]
size = [64, 32]
fps = 4
duration = 1
quality = "draft"

[sun]
elevation = [{ t = 0, value = 10 }, { t = 1, value = 40 }]
"""
RENDER = ["render", "plain.toml", "--device", "cpu"]
PROCESS = [sys.executable, "-m", "offline_render", *RENDER]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "plain.toml").write_text(SCENE)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_one_render_gives_video_pngs_stats_and_events(folder, capsys):
    outputs = ["-o", "a.mp4", "-o", "f/%03d.png", "--stats", "stats.json"]
    assert main([*RENDER, *outputs, "--frames", "1-3x2,4", "--json"]) == 0
    stills = ["f/001.png", "f/003.png", "f/004.png"]
    assert files_in(folder) == ["a.mp4", *stills, "plain.toml", "stats.json"]

    pictures = np.array([iio.imread(name) for name in stills])
    with Renderer(load_scene(folder / "plain.toml"), device="cpu") as renderer:
        np.testing.assert_array_equal(pictures[1], renderer.render(3).rgb)
    video, _ = decode_video("a.mp4", (64, 32))
    for patch in (np.s_[:, :8, 24:40], np.s_[:, -8:, 24:40]):  # sky, ground
        colors = [frames[patch].mean(axis=(1, 2)) for frames in (video, pictures)]
        np.testing.assert_allclose(*colors, rtol=0, atol=3)

    out, err = capsys.readouterr()
    events, stats = json_lines(out), json.loads((folder / "stats.json").read_text())
    assert [event["event"] for event in events] == ["started", *["rendered"] * 3, "finished"]
    assert [event["frame"] for event in events[1:-1]] == [1, 3, 4]
    assert events[-1]["stats"].items() <= stats.items()
    assert stats["pass_ms"]
    assert stats["peak_device_bytes"] > 0
    assert stats["driver"] in err
    assert "Frame 4 (3 of 3)" in err
    assert "\x1b" not in err


def test_a_preview_has_its_own_name_and_may_be_repeated(folder, capsys):
    for _ in range(2):
        assert main([*RENDER, "--preview"]) == 0
    assert files_in(folder) == ["out/plain.preview.mp4", "plain.toml"]
    video, log = decode_video("out/plain.preview.mp4", (16, 8))
    assert len(video) == 4
    assert "16x8" in log
    assert capsys.readouterr().out == ""


def test_options_win_over_set_and_quality_over_preview(folder, capsys):
    overrides = ["--set", "output.size=[8, 8]", "--set", "output.duration=0.1"]
    options = ["--size", "80x48", "--fps", "30000/1001", "--preview", "--quality", "standard"]
    assert main([*RENDER, *overrides, *options, "--json"]) == 0
    started = json_lines(capsys.readouterr().out)[0]
    assert (started["size"], started["fps"]) == ([20, 12], "30000/1001")
    assert (started["quality"], started["frames"]) == ("standard", 3)


@pytest.mark.parametrize(("width", "height"), [(1, 1), (33, 17)])
def test_odd_sizes_render_to_png(width, height):
    assert main([*RENDER, "-o", "a.png", "--frames", "2", "--size", f"{width}x{height}"]) == 0
    assert iio.imread("a.png").shape == (height, width, 3)


def test_a_strangers_file_is_replaced_only_on_request(folder, capsys):
    video = folder / "out/plain.mp4"
    video.parent.mkdir()
    video.write_text("holiday")
    assert main(RENDER) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert video.read_text() == "holiday"
    assert main([*RENDER, "--overwrite"]) == 0
    assert len(decode_video(video, (64, 32))[0]) == 4


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--size", "large"], "--size 1280x720"),
        (["--size", "0x0"], "output.size"),
        (["--size", "33x17"], "even"),
        (["--fps", "fast"], "output.fps"),
        (["--frames", "0"], "the first frame is 1"),
        (["--set", "fog.densty=1"], "density"),
        (["-o", "[red]a.gif"], "[red]a.gif"),
    ],
)
def test_bad_input_exits_2_with_one_message(folder, capsys, options, complaint):
    assert main([*RENDER, *options, "--json"]) == 2
    out, err = capsys.readouterr()
    (failure,) = json_lines(out)
    assert (failure["event"], failure["exit_code"]) == ("failed", 2)
    assert complaint in failure["message"]
    assert err == f"Error: {failure['message']}\n"
    assert files_in(folder) == ["plain.toml"]


def test_a_missing_device_exits_3(folder):
    assert main([*RENDER, "--device", "99"]) == 3
    assert files_in(folder) == ["plain.toml"]


def test_a_failing_ffmpeg_exits_4(monkeypatch, capsys):
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", "false")
    assert main(RENDER) == 4
    assert "ffmpeg failed with exit code 1" in capsys.readouterr().err


def start_long_render():
    # Tests run in the background of a shell script would pass an ignored SIGINT on.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(
        [*PROCESS, "-o", "a.mp4", "-o", "#.png", "--set", "output.duration=1000", "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    signal.signal(signal.SIGINT, inherited)
    assert any(json.loads(line).get("done") == 5 for line in process.stdout)
    return process


def assert_only_whole_stills(folder):
    stills = set(files_in(folder)) - {"plain.toml"}
    assert all(name.endswith(".png") and iio.imread(name).shape == (32, 64, 3) for name in stills)


@pytest.mark.parametrize(("cause", "exit_code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_leaves_nothing_partial(folder, cause, exit_code):
    with start_long_render() as process:
        process.send_signal(cause)
        _, err = process.communicate()
    assert process.returncode == exit_code
    assert err.endswith(f"Error: Stopped by {cause.name}.\n")
    assert "Traceback" not in err
    assert_only_whole_stills(folder)


def test_a_reader_that_goes_away_is_a_write_failure(folder):
    with start_long_render() as process:
        process.stdout.close()
        err = process.stderr.read()
    assert process.returncode == 4
    assert err.endswith("Error: Cannot write to standard output: Broken pipe.\n")
    assert_only_whole_stills(folder)


def test_a_terminal_gets_a_bar():
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen(PROCESS, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        with suppress(OSError):  # how a terminal says that its last writer has gone
            while text := os.read(screen, 4096):
                shown += text
    os.close(screen)
    assert process.returncode == 0
    assert b"to go" in shown
    assert b"Frame 4" not in shown
    assert b"Wrote out/plain.mp4" in shown
