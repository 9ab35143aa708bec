"""Where chunks are rendered: one renderer that stays open from job to job."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from offline_render.errors import DeviceError, Failure, InputError, OutputError
from offline_render.output import Job, Plan
from offline_render.output.events import Listener, ignore
from offline_render.output.stats import Tally
from offline_render.scene import Scene

if TYPE_CHECKING:
    from offline_render.renderer import Renderer


@dataclass
class Result:
    """How a step of a job went. `devices` is there once the job is finished."""

    worker: str | None = None
    frames: int = 0
    seconds: float = 0.0
    gpu_seconds: float = 0.0
    device_bytes: int = 0
    devices: dict[str, str] | None = None
    error: str | None = None


class Station:
    """A device, which is opened by the first step that has something to render."""

    def __init__(self, device: str, worker: str | None = None) -> None:
        self._device, self._worker = device, worker
        self._renderer: Renderer | None = None

    def close(self) -> None:
        """Release the device. A later step opens it again."""
        renderer, self._renderer = self._renderer, None
        if renderer:
            renderer.close()

    def start(
        self, job: Job, plan: Plan | None, *, finish: bool, listener: Listener = ignore
    ) -> Callable[[], Result]:
        """Render a part of a job, finish it, or both. Only the want of a device is raised.

        It returns once the device is free. Some thread must then call the result for the rest.
        """
        started, result, wait = time.perf_counter(), Result(self._worker), None
        with _noting_failure(result):
            if plan:
                wait = self._render(job, plan, listener, result)

        def complete() -> Result:
            with _noting_failure(result):
                if wait:
                    wait()
                if finish and result.error is None:
                    result.devices = job.finish()
            result.seconds = time.perf_counter() - started
            return result

        return complete

    def _render(
        self, job: Job, plan: Plan, listener: Listener, result: Result
    ) -> Callable[[], None]:
        tally = Tally(time.perf_counter())
        try:
            renderer = self._load(job.scene)
            wait = job.start(renderer, plan, listener, tally)
        except Exception as error:
            if not isinstance(error, InputError | OutputError):
                self.close()  # the device may be lost, or full
            raise
        if stats := tally.total(renderer):
            result.frames, result.device_bytes = stats.frames, renderer.memory_bytes
            result.gpu_seconds = stats.frames * stats.gpu_ms.mean / 1000
        return wait

    def _load(self, scene: Scene) -> "Renderer":
        from offline_render.renderer import Renderer

        if self._renderer is None:
            self._renderer = Renderer(scene, self._device)
        else:
            self._renderer.load(scene)
        return self._renderer


@contextmanager
def _noting_failure(result: Result) -> Iterator[None]:
    try:
        yield
    except DeviceError:
        raise
    except Exception as error:  # noqa: BLE001 - whatever stops one job must not stop the next
        result.error = Failure.of(error).message
