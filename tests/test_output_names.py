"""Frame lists, numbered names and the preview's size."""

from pathlib import Path

import numpy as np
import pytest

from offline_render.errors import InputError
from offline_render.output import format_frames, parse_frames, preview_of
from offline_render.output.pattern import Pattern
from offline_render.scene import Scene


@pytest.mark.parametrize(
    ("text", "frames"),
    [
        ("7", [7]),
        ("1-4", [1, 2, 3, 4]),
        ("2..4", [2, 3, 4]),
        ("1-6x2,100", [1, 3, 5, 100]),
        ("9, 2-3, 3", [2, 3, 9]),
    ],
)
def test_frame_lists(text, frames):
    assert parse_frames(text) == frames


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "Cannot read"),
        ("1,,2", "Cannot read"),
        ("1-", "Cannot read"),
        ("-3", "Cannot read"),
        ("1.5", "Cannot read"),
        ("5x2", "Cannot read"),
        ("0-3", "the first frame is 1"),
        ("9-3", "Write 3-9"),
        ("1-9x0", "step of 0"),
        ("1-999999999", "at most 1,000,000 frames"),
    ],
)
def test_bad_frame_lists(text, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_frames(text)


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ("f_####.png", "f_0012.png"),
        ("f_%05d.png", "f_00012.png"),
        ("f_%d.png", "f_12.png"),
        ("f_#.png", "f_12.png"),
        ("##/take##_###.png", "##/take##_012.png"),
        ("50%done {x} ###.png", "50%done {x} 012.png"),
        ("###_take#2.png", "012_take#2.png"),
    ],
)
def test_numbered_names(pattern, name):
    assert Pattern(Path(pattern)).is_numbered
    assert Pattern(Path(pattern)).path_of(12) == Path(name)


@pytest.mark.parametrize("name", ["still.png", "take#2.png", "50%done.png", "####/still.png"])
def test_plain_names(name):
    assert not Pattern(Path(name)).is_numbered
    assert Pattern(Path(name)).path_of(12) == Path(name)


@pytest.mark.parametrize(
    ("size", "preview"), [([1920, 1080], (480, 270)), ([1283, 725], (320, 182)), ([1, 3], (2, 2))]
)
def test_a_preview_is_a_quarter_rounded_to_even(size, preview):
    output = preview_of(Scene.from_dict({"output": {"size": size, "quality": "high"}})).output
    assert (output.size, output.quality) == (preview, "draft")


@pytest.mark.parametrize("text", ["7", "1-2", "1,7,20-30", "1-95x2,100", "1,3-4"])
def test_frame_lists_are_written_as_people_would(text):
    assert format_frames(parse_frames(text)) == text


def test_any_frames_survive_being_listed():
    random = np.random.default_rng(0)
    for count in random.integers(1, 40, 200):
        frames = sorted(set(random.integers(1, 40, count).tolist()))
        assert parse_frames(format_frames(frames)) == frames


def test_a_pattern_finds_only_its_own_files(tmp_path):
    for name in ("a.2_07.png", "a.2_100.png", "a.2_8.png", "ax2_09.txt", "._a.2_07.png"):
        (tmp_path / name).touch()
    assert list(Pattern(tmp_path / "a.2_##.png").existing()) == [7, 100]
    (tmp_path / "a.2_8.png").unlink()
    assert list(Pattern.of_folder(tmp_path, [".png"]).existing()) == [7, 100]
    (tmp_path / "b1.png").touch()
    with pytest.raises(InputError, match=r"Name one: a\.2_%02d\.png, b%01d\.png"):
        Pattern.of_folder(tmp_path, [".png"])
