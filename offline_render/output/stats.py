"""What a render cost: times, counts and memory."""

import json
import resource
import time
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from offline_render.errors import InputError
from offline_render.frame import FrameStats
from offline_render.output.atomic import write_file
from offline_render.output.sink import SIGNATURE

if TYPE_CHECKING:
    from offline_render.renderer import Renderer

DECIMALS = 4
KIB = 1024


@dataclass(frozen=True)
class Spread:
    """How a figure varies over the frames. The median leaves out the first frame's set-up work."""

    median: float
    mean: float
    min: float
    max: float

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        """Summarise one value a frame."""
        figures = (np.median(values), np.mean(values), np.min(values), np.max(values))
        return cls(*(round(float(figure), DECIMALS) for figure in figures))


@dataclass(frozen=True)
class Stats:
    """The figures of one render. docs/output.md defines each."""

    device: str
    device_kind: str
    driver: str
    size: tuple[int, int]
    quality: str
    frames: int
    seconds: float
    first_frame_seconds: float
    frames_per_second: float
    steady_frames_per_second: float | None
    gpu_ms: Spread
    pass_ms: dict[str, Spread]
    blades: Spread
    triangles: Spread
    peak_device_bytes: int
    peak_host_bytes: int


class Tally:
    """Collects the figures of each frame, at eight bytes apiece."""

    def __init__(self, started: float) -> None:
        self._started = self._first_frame = started
        self._gpu_ms, self._blades, self._triangles = array("d"), array("d"), array("d")
        self._pass_ms: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))

    def add(self, stats: FrameStats) -> None:
        """Count a frame that has just arrived."""
        if not self._gpu_ms:
            self._first_frame = time.perf_counter()
        self._gpu_ms.append(stats.gpu_ms)
        self._blades.append(stats.blades)
        self._triangles.append(stats.triangles)
        for name, milliseconds in stats.pass_ms.items():
            self._pass_ms[name].append(milliseconds)

    def total(self, renderer: "Renderer", size: tuple[int, int], quality: str) -> Stats:
        """Stop the clock. A pass counts as 0 ms in the frames that did not run it."""
        now, frames = time.perf_counter(), len(self._gpu_ms)
        steady = (frames - 1) / (now - self._first_frame)
        return Stats(
            device=renderer.device.name,
            device_kind=renderer.device.kind,
            driver=renderer.device.driver,
            size=size,
            quality=quality,
            frames=frames,
            seconds=round(now - self._started, DECIMALS),
            first_frame_seconds=round(self._first_frame - self._started, DECIMALS),
            frames_per_second=round(frames / (now - self._started), DECIMALS),
            steady_frames_per_second=round(steady, DECIMALS) if frames > 1 else None,
            gpu_ms=Spread.of(self._gpu_ms),
            pass_ms={
                name: Spread.of([*times, *[0.0] * (frames - len(times))])
                for name, times in self._pass_ms.items()
            },
            blades=Spread.of(self._blades),
            triangles=Spread.of(self._triangles),
            peak_device_bytes=renderer.peak_memory_bytes,
            peak_host_bytes=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * KIB,
        )


class StatsFile:
    """The JSON file of `--stats`."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".json":
            raise InputError(f"{path}: statistics are JSON, so the name must end in .json.")
        self._path = path

    def files(self) -> list[Path]:
        """The file."""
        return [self._path]

    def is_ours(self, path: Path) -> bool:
        """Ours names its maker in its first key."""
        opening = _to_json({}).rstrip(b"}\n")
        with path.open("rb") as file:
            return file.read(len(opening)) == opening

    def write(self, stats: Stats) -> None:
        """Publish the figures."""
        write_file(self._path, [_to_json(asdict(stats))])


def _to_json(figures: dict[str, object]) -> bytes:
    return json.dumps({"software": SIGNATURE, **figures}, indent=2).encode() + b"\n"
