"""Work that a job still needs, and ways to divide it between renderers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from offline_render.errors import InputError
from offline_render.output.segments import by_segment


@dataclass(frozen=True)
class Plan:
    """The frames that each of a job's outputs lacks, and whether its cameras are to be written."""

    missing: tuple[tuple[int, ...], ...]
    cameras: bool
    has_video: bool

    def __bool__(self) -> bool:
        """Whether there is any work for a renderer."""
        return self.cameras or any(self.missing)

    @cached_property
    def frames(self) -> list[int]:
        """Those to render, in ascending order."""
        return sorted(set().union(*self.missing))

    def split(self, frames_per_chunk: int) -> list[Self]:
        """Plans for runs of about this many frames, which never divide a segment of video."""
        runs: list[list[int]] = [[]]
        for unit in _units(self.frames, self.has_video):
            if len(runs[-1]) >= max(1, frames_per_chunk):
                runs.append([])
            runs[-1] += unit
        lacking = [set(frames) for frames in self.missing]
        chunks = [
            replace(
                self,
                missing=tuple(tuple(n for n in run if n in frames) for frames in lacking),
                cameras=self.cameras and run is runs[0],
            )
            for run in runs
        ]
        return [chunk for chunk in chunks if chunk]


@dataclass(frozen=True)
class Shard:
    """Share number `index`, counted from 1, out of `count` shares of a render."""

    index: int
    count: int

    def __post_init__(self) -> None:
        if not 1 <= self.index <= self.count:
            raise InputError(
                f"There is no shard {self.index}/{self.count}: shards count from 1/N to N/N."
            )

    @classmethod
    def parse(cls, text: str) -> Self:
        """From a text such as "2/8"."""
        found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip())
        if not found:
            raise InputError(f"Cannot read {text!r} as a shard. Write it as in --shard 2/8.")
        return cls(int(found[1]), int(found[2]))

    def share_of(self, frames: Sequence[int], has_video: bool) -> list[int]:
        """A run of the frames, whatever has been rendered so far. It may be empty."""
        units = _units(frames, has_video)
        start, end = (-(-len(units) * edge // self.count) for edge in (self.index - 1, self.index))
        return [number for unit in units[start:end] for number in unit]


def _units(frames: Sequence[int], has_video: bool) -> list[tuple[int, ...]]:
    """The groups of frames that one renderer must make together."""
    return by_segment(frames) if has_video else [(number,) for number in frames]
