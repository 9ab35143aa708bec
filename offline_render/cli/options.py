"""Options that several commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from offline_render.errors import InputError
from offline_render.output.codecs import CODECS, DEFAULT_PRESET, PRESETS
from offline_render.output.exr import AOV_CHANNELS
from offline_render.output.jpeg import Jpeg
from offline_render.scene import Quality

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)

_DEFAULT_CRFS = ", ".join(
    f"{codec.default_crf} for {name}" for name, codec in CODECS.items() if codec.default_crf
)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def parse_size(text: str) -> list[int]:
    """The value of --size."""
    match = re.fullmatch(r"(\d{1,9})[xX](\d{1,9})", text.strip())
    if not match:
        raise InputError(f"Cannot read {text!r} as a size. Write it as in --size 1280x720.")
    return [int(side) for side in match.groups()]


def _names(_ctx: click.Context, _option: click.Parameter, text: str | None) -> object:
    return None if text is None else tuple(name.strip() for name in text.split(","))


scene_options = _together(
    click.option("--frames", metavar="LIST", help="For example 1-96x2,100.  [default: all]"),
    click.option("--size", metavar="WxH", help="Width and height in pixels, such as 1280x720."),
    click.option("--fps", metavar="RATE", help="Frames a second: 24, 29.97 or 30000/1001."),
    click.option("--quality", type=click.Choice(get_args(Quality)), help="The quality preset."),
    click.option(
        "--set",
        "overrides",
        metavar="KEY=VALUE",
        multiple=True,
        help="Change a key of the scene, such as fog.density=0.01. May be repeated.",
    ),
)

picture_options = _together(
    click.option("--jpeg-quality", type=int, metavar="1..100", help=f"[default: {Jpeg.quality}]"),
    click.option(
        "--aov",
        metavar="LIST",
        callback=_names,
        help=f"Further layers of EXR: {','.join(AOV_CHANNELS)}.",
    ),
)
encoder_options = _together(
    click.option(
        "--codec",
        type=click.Choice(list(CODECS)),
        help="[default: h264 in .mp4, vp9 in .webm, prores in .mov, ffv1 in .mkv]",
    ),
    click.option(
        "--crf", type=int, help=f"Lower is better and larger.  [default: {_DEFAULT_CRFS}]"
    ),
    click.option(
        "--preset",
        type=click.Choice(PRESETS),
        metavar="PRESET",
        help=f"From {PRESETS[0]} to {PRESETS[-1]}, as in x264.  [default: {DEFAULT_PRESET}]",
    ),
    click.option("--bit-depth", type=int, metavar="8|16", help="Of PNG and FFV1."),
)
"""Their names are those of `FormatOptions`."""

run_options = _together(
    click.option(
        "--overwrite",
        is_flag=True,
        help="Also replace others' files, and larger, longer or better renders.",
    ),
    click.option(
        "--resume/--no-resume",
        default=True,
        help="Keep what is already there and up to date.  [default: resume]",
    ),
    click.option(
        "--json", "as_json", is_flag=True, help="Print one JSON line per event on stdout."
    ),
)
