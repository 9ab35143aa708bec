"""Joins segments into a video, by copying their packets."""

import itertools
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from offline_render.output.atomic import real_path
from offline_render.output.codecs import CODECS
from offline_render.output.ffmpeg import running_ffmpeg
from offline_render.output.gif import make_gif
from offline_render.output.segments import Segment
from offline_render.output.stamp import Stamp, sealing

MICROSECONDS = 1_000_000
LEAST_TIMESCALE = 10_000  # editors expect ticks far shorter than a frame
INDEX_BYTES = 4096
INDEX_BYTES_PER_FRAME = 48  # a frame's share of an MP4's index, if no two are stored alike
PLAYLIST = "-f concat -auto_convert 0 -safe 0 -protocol_whitelist file,pipe -i pipe:0".split()  # noqa: SIM905


def muxing(container: str, stamp: Stamp, frame_count: int, file: Path) -> list[str]:
    """The last arguments of ffmpeg, for a stamped file with its index at the front."""
    line = stamp.line()
    if container in ("mp4", "mov"):
        # Room is kept for the index, since moving it to the front would copy the whole file.
        room = INDEX_BYTES + len(line) + INDEX_BYTES_PER_FRAME * frame_count
        layout = f"-f {container} -moov_size {room} -video_track_timescale {_timescale(stamp)}"
    else:  # Matroska's own checksums would cover the stamp, which changes when it is sealed
        layout = f"-f {'webm' if container == 'webm' else 'matroska'} -write_crc32 0"
    return [*layout.split(), "-metadata", f"comment={line}", f"file:{file}"]


def join(path: Path, segments: Sequence[Segment], stamp: Stamp) -> None:
    """Publish the video of these segments."""
    folder, playlist = real_path(segments[0].path.parent), _playlist(segments, Fraction(stamp.fps))

    def play_into(*arguments: str) -> None:
        with running_ffmpeg([*PLAYLIST, *arguments], making=path, folder=folder) as ffmpeg:
            ffmpeg.feed(playlist)

    if stamp.format == "gif":
        make_gif(path, stamp, play_into)
        return
    frame_count = sum(len(segment.frames) for segment in segments)
    with sealing(path) as partial:
        play_into(
            *("-c", "copy", "-map_metadata", "-1", "-fflags", "+bitexact", "-r", stamp.fps),
            *_even_decoding_times(stamp),
            *muxing(path.suffix[1:].lower(), stamp, frame_count, partial),
        )


def _playlist(segments: Sequence[Segment], fps: Fraction) -> bytes:
    """Each segment's end is rounded, not its length, so that errors do not add up."""
    counts = itertools.accumulate((len(segment.frames) for segment in segments), initial=0)
    times = itertools.pairwise(round(count * MICROSECONDS / fps) for count in counts)
    return "".join(
        f"file file:{segment.path.name}\nduration {end - start}us\n"
        for segment, (start, end) in zip(segments, times, strict=True)
    ).encode()


def _even_decoding_times(stamp: Stamp) -> list[str]:
    """Encoders reorder less in a segment of a frame or two, which would tangle the join."""
    lead, fps = CODECS[stamp.format].reordering, Fraction(stamp.fps)
    return ["-bsf:v", f"setts=pts=PTS:dts=round((N-{lead})/({fps})/TB)"] if lead else []


def _timescale(stamp: Stamp) -> int:
    """Ticks a second, such that a frame lasts a whole number of them."""
    ticks = Fraction(stamp.fps).numerator
    return ticks * -(-LEAST_TIMESCALE // ticks)
