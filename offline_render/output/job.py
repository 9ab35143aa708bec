"""Renders a scene to files: check everything, then stream the frames into every output."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from offline_render.errors import InputError
from offline_render.output.events import Finished, Listener, Rendered, Started
from offline_render.output.frame_list import ordered_frames
from offline_render.output.guard import check_destinations
from offline_render.output.mp4 import Mp4Sink
from offline_render.output.png import PngSink
from offline_render.output.sink import Sink
from offline_render.output.stats import Stats, StatsFile, Tally
from offline_render.scene import Scene

if TYPE_CHECKING:
    from offline_render.renderer import Renderer

log = logging.getLogger(__name__)

StrPath = str | os.PathLike[str]

FORMATS: dict[str, Callable[[Path, Scene, Sequence[int]], Sink]] = {
    ".mp4": Mp4Sink,
    ".png": PngSink,
}


def render_to_files(
    scene: Scene,
    *outputs: StrPath,
    frames: Iterable[int] | None = None,
    device: str = "auto",
    overwrite: bool = False,
    stats_file: StrPath | None = None,
    listener: Listener = lambda _event: None,
) -> Stats:
    """Render `frames`, by default all, once, into each output. Its extension picks its format.

    Earlier output of offline-render is replaced; any other file only with `overwrite`.
    """
    started = time.perf_counter()
    job = Job(scene, *outputs, frames=frames, overwrite=overwrite, stats_file=stats_file)

    from offline_render.renderer import Renderer

    with Renderer(scene, device=device) as renderer:
        return job.run(renderer, listener, started=started)


class Job:
    """A render whose frames, files and encoders have been checked. That needs no device."""

    def __init__(
        self,
        scene: Scene,
        *outputs: StrPath,
        frames: Iterable[int] | None = None,
        overwrite: bool = False,
        stats_file: StrPath | None = None,
    ) -> None:
        if not outputs:
            raise InputError("There is nothing to write. Name at least one output.")
        self.scene = scene
        self.outputs = tuple(os.fspath(output) for output in outputs)
        self.frames = _frames_of(scene, frames)
        self._sinks = [_sink_for(Path(output), scene, self.frames) for output in outputs]
        self._stats_files = [] if stats_file is None else [StatsFile(Path(stats_file))]
        check_destinations([*self._sinks, *self._stats_files], scene, overwrite=overwrite)

    def run(
        self,
        renderer: "Renderer",
        listener: Listener = lambda _event: None,
        *,
        started: float | None = None,
    ) -> Stats:
        """Render with a renderer of this job's scene. The clock runs from `started`, or from now.

        `started` is a reading of `time.perf_counter`.
        """
        tally = Tally(time.perf_counter() if started is None else started)
        settings, total = self.scene.output, len(self.frames)
        size, fps, quality = settings.size, str(settings.fps), settings.quality
        listener(Started(renderer.device.name, size, fps, quality, total, self.outputs))

        layers = tuple(dict.fromkeys(sink.layer for sink in self._sinks))
        with ExitStack() as stack:
            writers = [stack.enter_context(sink.open()) for sink in self._sinks]
            for done, frame in enumerate(renderer.frames(self.frames, layers=layers), start=1):
                tally.add(frame.stats)
                for write in writers:
                    write(frame)
                listener(Rendered(frame.number, done, total))

        stats = tally.total(renderer, size, quality)
        for file in self._stats_files:
            file.write(stats)
        listener(Finished(self.outputs, stats))
        return stats


def _frames_of(scene: Scene, numbers: Iterable[int] | None) -> list[int]:
    last = scene.output.frame_count
    frames = ordered_frames(range(1, last + 1) if numbers is None else numbers)
    if frames[-1] > last:
        log.info("The scene ends at frame %d; time runs on to frame %d.", last, frames[-1])
    return frames


def _sink_for(path: Path, scene: Scene, frames: Sequence[int]) -> Sink:
    make_sink = FORMATS.get(path.suffix.lower())
    if make_sink is None:
        raise InputError(
            f"{path}: the extension picks the format, and must be one of {', '.join(FORMATS)}.\n"
            "For example: out/clip.mp4, or out/frames/clip_####.png."
        )
    return make_sink(path, scene, frames)
