"""What a job writes, from pictures made here."""

import json
import os
import re
import threading
from fractions import Fraction
from types import SimpleNamespace

import imageio.v3 as iio
import numpy as np
import pytest
from output_support import PictureRenderer, decode_video, files_in, random_picture

from offline_render.output import Finished, Job, Rendered, Started, png, workers
from offline_render.scene import Scene


def scene_of(size, **output):
    return Scene.from_dict({"output": {"size": list(size), **output}})


def noise(size):
    return PictureRenderer(lambda number: random_picture(size, seed=number))


@pytest.mark.parametrize("size", [(1, 1), (5, 3), (64, 36)])
def test_a_png_sequence_holds_the_exact_pixels(tmp_path, size):
    Job(scene_of(size), tmp_path / "new/f_##.png", frames=[100, 3, 1]).run(noise(size))
    assert files_in(tmp_path) == ["new/f_01.png", "new/f_03.png", "new/f_100.png"]
    for number in (1, 3, 100):
        picture = iio.imread(tmp_path / f"new/f_{number:02}.png")
        np.testing.assert_array_equal(picture, random_picture(size, seed=number), strict=True)


def test_a_still_is_tagged_and_gets_ordinary_permissions(tmp_path):
    still, ordinary = tmp_path / "still.PNG", tmp_path / "ordinary"
    Job(scene_of((4, 4)), still, frames=[9]).run(noise((4, 4)))
    ordinary.touch()
    assert iio.immeta(still)["srgb"] == 0
    assert still.stat().st_mode == ordinary.stat().st_mode


def test_data_too_long_for_one_chunk_is_split(monkeypatch, tmp_path):
    monkeypatch.setattr(png, "LONGEST_CHUNK", 100)
    Job(scene_of((16, 16)), tmp_path / "a.png", frames=[1]).run(noise((16, 16)))
    assert (tmp_path / "a.png").read_bytes().count(b"IDAT") > 5
    np.testing.assert_array_equal(iio.imread(tmp_path / "a.png"), random_picture((16, 16), seed=1))


def test_one_render_gives_a_video_with_the_colours_of_the_pngs(tmp_path):
    side = 32
    colors = random_picture((6, 4))
    colors[0] = [(0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)]
    size = (6 * side, 4 * side)
    renderer = PictureRenderer(lambda n: np.roll(colors, n, 1).repeat(side, 0).repeat(side, 1))
    job = Job(scene_of(size), tmp_path / "a.mp4", tmp_path / "#.png", frames=[1, 2, 3])
    job.run(renderer)

    assert renderer.rendered == [1, 2, 3]
    video, _ = decode_video(tmp_path / "a.mp4", size)
    stills = np.array([iio.imread(tmp_path / f"{number}.png") for number in (1, 2, 3)])
    centres = np.s_[:, side // 2 :: side, side // 2 :: side]
    np.testing.assert_allclose(video[centres].astype(int), stills[centres], rtol=0, atol=3)


@pytest.mark.parametrize(
    ("size", "fps"), [((2, 2), "24"), ((50, 22), "30000/1001"), ((16, 18), "1/3")]
)
def test_a_video_has_the_exact_size_rate_and_tags(tmp_path, size, fps):
    path = tmp_path / "a.mp4"
    Job(scene_of(size, fps=fps), path, frames=range(1, 8)).run(noise(size))
    video, log = decode_video(path, size)

    assert len(video) == 7
    assert f"yuv420p(tv, bt709, progressive), {size[0]}x{size[1]}" in log
    assert "color_range:tv color_space:bt709 color_primaries:bt709 color_trc:bt709" in log
    tick = Fraction(re.search(r"config in time_base: (\d+/\d+)", log)[1])
    times = [int(ticks) * tick for ticks in re.findall(r" pts: *(\d+)", log)]
    assert times == [index / Fraction(fps) for index in range(7)]
    data = path.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    assert b"crf=18.0" in data


def test_a_video_has_the_same_bytes_on_any_number_of_cores(tmp_path):
    size, cores = (64, 128), os.sched_getaffinity(0)
    Job(scene_of(size), tmp_path / "all.mp4", frames=range(1, 9)).run(noise(size))
    os.sched_setaffinity(0, {min(cores)})
    try:
        Job(scene_of(size), tmp_path / "one.mp4", frames=range(1, 9)).run(noise(size))
    finally:
        os.sched_setaffinity(0, cores)
    assert (tmp_path / "all.mp4").read_bytes() == (tmp_path / "one.mp4").read_bytes()


@pytest.mark.parametrize("name", ["-y", "a b 'c' \"d\"", "pipe:1", "100%", "草原 é", "n" * 250])
def test_any_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    outputs = [f"{name}/{name}.mp4", f"{name}/{name}.png"]
    Job(scene_of((4, 4)), *outputs, frames=[1]).run(noise((4, 4)))
    assert files_in(tmp_path) == outputs


def test_stats_and_events_describe_the_run(tmp_path):
    events, pattern = [], str(tmp_path / "#.png")
    job = Job(scene_of((4, 2), fps=3, duration=1), pattern, stats_file=tmp_path / "stats.json")
    stats = job.run(noise((4, 2)), events.append)

    assert events == [
        Started("Easel", (4, 2), "3", "standard", 3, (pattern,)),
        *(Rendered(frame=number, done=number, total=3) for number in (1, 2, 3)),
        Finished((pattern,), stats),
    ]
    written = json.loads((tmp_path / "stats.json").read_text())
    assert written["pass_ms"] == {
        "shade": {"median": 2, "mean": 2, "min": 1, "max": 3},
        "bake": {"median": 0, "mean": 10, "min": 0, "max": 30},
    }
    assert (written["device"], written["driver"], written["frames"]) == ("Easel", "Brush 1.0", 3)
    assert (written["blades"]["max"], written["triangles"]["median"]) == (300, 8)
    assert written["peak_device_bytes"] == 1234


@pytest.mark.parametrize(("frames", "overall", "steady"), [(5, 5 / 12, 2.0), (1, 1 / 12, None)])
def test_the_steady_rate_leaves_out_the_first_frame(tmp_path, monkeypatch, frames, overall, steady):
    clock = SimpleNamespace(perf_counter=iter([110.0, 112.0]).__next__)
    monkeypatch.setattr("offline_render.output.stats.time", clock)
    job = Job(scene_of((2, 2)), tmp_path / "#.png", frames=range(1, frames + 1))
    stats = job.run(noise((2, 2)), started=100.0)
    assert (stats.seconds, stats.first_frame_seconds) == (12, 10)
    assert stats.frames_per_second == pytest.approx(overall, abs=1e-4)
    assert stats.steady_frames_per_second == steady


def test_the_queue_holds_back_a_fast_producer():
    finished, backlog, allowed = [], [], threading.Semaphore(0)

    def work(item):
        allowed.acquire()
        finished.append(item)

    with workers.in_background(work, threads=1, item_bytes=workers.QUEUE_BYTES // 4) as put:
        for item in range(50):
            if item >= 4:
                allowed.release()
            put(item)
            backlog.append(item + 1 - len(finished))
        allowed.release(4)
    assert max(backlog) == 4
    assert finished == list(range(50))
