"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from offline_render.output.codecs import CODECS, DEFAULT_PRESET, PRESETS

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
