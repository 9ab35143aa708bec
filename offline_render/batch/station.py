"""Where chunks are rendered: one renderer that stays open from job to job."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from offline_render.errors import DeviceError, Failure, InputError, OutputError
from offline_render.output import Job, Plan
from offline_render.output.events import Listener, ignore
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

    def perform(
        self, job: Job, plan: Plan | None, *, finish: bool, listener: Listener = ignore
    ) -> Result:
        """Render a part of a job, finish it, or both. Only the want of a device is raised."""
        started, result = time.perf_counter(), Result(self._worker)
        try:
            if plan and (stats := job.render(renderer := self._load(job.scene), plan, listener)):
                result.frames, result.device_bytes = stats.frames, renderer.memory_bytes
                result.gpu_seconds = stats.frames * stats.gpu_ms.mean / 1000
            if finish:
                result.devices = job.finish()
        except DeviceError:
            raise
        except Exception as error:  # noqa: BLE001 - whatever stops one job must not stop the next
            result.error = Failure.of(error).message
            if not isinstance(error, InputError | OutputError):
                self.close()  # the device may be lost, or full
        result.seconds = time.perf_counter() - started
        return result

    def _load(self, scene: Scene) -> "Renderer":
        from offline_render.renderer import Renderer

        if self._renderer is None:
            self._renderer = Renderer(scene, self._device)
        else:
            self._renderer.load(scene)
        return self._renderer
