"""The `encode` command: which sequences it takes, and what it says of the others."""

import json
import os

import imageio.v3 as iio
import numpy as np
import pytest
from output_support import decode_video, files_in, paint, random_picture, scene_of, times_in

from offline_render.cli import main
from offline_render.output import Job, Shard

SIZE = (16, 16)
SCENE = scene_of(SIZE, fps=8, duration=1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paint(Job(SCENE, "f/##.png"))
    return tmp_path


def test_a_sequence_keeps_its_rate_and_is_encoded_again_only_after_a_change(capsys):
    def frames_encoded(*options):
        assert main(["encode", "f", "-o", "a.mkv", "--json", *options]) == 0
        return json.loads(capsys.readouterr().out.splitlines()[0])["frames"]

    assert [frames_encoded(), frames_encoded(), frames_encoded("--no-resume")] == [8, 0, 8]
    iio.imwrite("f/03.png", random_picture(SIZE))
    assert frames_encoded() == 8
    video, log = decode_video("a.mkv", SIZE)
    np.testing.assert_array_equal(video, [iio.imread(f"f/{n:02}.png") for n in range(1, 9)])
    assert times_in(log)[0][-1] == 7 / 8


@pytest.mark.parametrize(("suffix", "channels"), [(".jpg", 3), (".png", 4), (".png", 1)])
def test_another_programs_sequence_is_taken(folder, suffix, channels):
    colors = np.array([(200, 30, 90, 255), (30, 140, 60, 255), (90, 90, 250, 255)], np.uint8)
    for number, color in enumerate(colors[:, :channels]):
        data = iio.imwrite("<bytes>", np.tile(color, (*SIZE, 1)).squeeze(), extension=suffix)
        (folder / f"-é {number}{suffix}").write_bytes(data * 2)  # as phones append a gain map
    assert main(["encode", "-o", "a.mp4", "--fps", "2", "--", f"-é %d{suffix}"]) == 0
    video, log = decode_video("a.mp4", SIZE)
    assert np.abs(video[:, 8, 8].astype(int) - colors[:, : min(channels, 3)]).max() <= 4
    assert times_in(log)[0] == [0, 0.5, 1]


def test_every_faulty_frame_is_named(folder, capsys):
    paint(Job(SCENE.with_values({"seed": 1}), "f/##.png", frames=range(1, 7)))
    os.utime("f/07.png", (0, 0))
    (folder / "f/08.png").unlink()
    (folder / "f/02.png").unlink()
    os.truncate("f/04.png", 700)
    iio.imwrite("f/05.png", random_picture((4, 4)))
    assert main(["encode", "f/%02d.png", "-o", "a.mp4"]) == 2
    assert capsys.readouterr().err.splitlines() == [
        "Error: Cannot encode f/%02d.png:",
        "  missing: frames 2,8",
        "  corrupt: frame 4",
        "  left over from a different render: frame 7",
        "  of another size: frame 5",
        "Render those again, or leave them out with --frames 1,3,6.",
        "To take frames of several renders, pass --allow-mixed.",
    ]
    assert not (folder / "a.mp4").exists()
    assert main(["encode", "f", "-o", "a.mp4", "--frames", "1,3,6-7", "--allow-mixed"]) == 0
    assert len(decode_video("a.mp4", SIZE)[0]) == 4


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["g/#.png", "-o", "a.mp4"], "No file matches g/#.png"),
        (["f/01.png", "-o", "a.mp4"], "no sequence"),
        (["f/##.exr", "-o", "a.mp4"], "before the film"),
        (["f", "-o", "#.jpg"], "must end in .mp4"),
        (["f", "-o", "a.mp4", "--fps", "fast"], "fps"),
        (["-o", "a.mp4", "--crf", "0"], "joined as they were rendered"),
    ],
)
def test_bad_input_exits_2(capsys, arguments, complaint):
    assert main(["encode", *arguments]) == 2
    assert complaint in capsys.readouterr().err


def test_without_frames_it_joins_shards_but_not_over_a_strangers_file(folder):
    paint(Job(SCENE, "v/a.webm", shard=Shard(1, 2)))
    (folder / "v/a.webm").write_text("holiday")
    assert main(["encode", "-o", "v/a.webm"]) == 2
    assert main(["encode", "-o", "v/a.webm", "--overwrite"]) == 0
    assert files_in(folder / "v") == ["a.webm"]
    assert len(decode_video("v/a.webm", SIZE)[0]) == 8
