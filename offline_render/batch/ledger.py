"""The record of a batch: how far each job has come, and the manifest that says so."""

import json
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, get_args

from offline_render.batch.orders import Order
from offline_render.batch.station import Result
from offline_render.output import Job, format_frames
from offline_render.output.fingerprint import renderer_digest

Status = Literal["done", "kept", "failed", "unfinished"]

_DECIMALS = 4


@dataclass(eq=False)
class Outcome:
    """A job, and what has become of it."""

    order: Order
    job: Job
    status: Status = "unfinished"
    error: str | None = None
    steps: list[Result] = field(default_factory=list)

    @property
    def rendered(self) -> int:
        """The frames rendered in this run."""
        return sum(step.frames for step in self.steps)

    def record(self) -> dict[str, Any]:
        """Its entry in the manifest. docs/batch.md defines each key."""
        order, steps = self.order, self.steps
        is_whole = self.status in ("done", "kept")
        return {
            "name": order.name,
            "status": self.status,
            "error": self.error,
            "scene": str(order.scene_file.absolute()) if order.scene_file else None,
            "parameters": json.loads(json.dumps(order.parameters, default=str)),
            "sweep": order.labels,
            "fingerprint": self.job.fingerprint,
            "frames": format_frames(self.job.frames),
            "outputs": list(self.job.outputs),
            "files": [str(file) for file in self.job.files()] if is_whole else [],
            "devices": steps[-1].devices if is_whole else {},
            "workers": sorted({step.worker for step in steps if step.worker}),
            "rendered": self.rendered,
            "seconds": round(sum(step.seconds for step in steps), _DECIMALS),
            "gpu_seconds": round(sum(step.gpu_seconds for step in steps), _DECIMALS),
            "device_bytes": max((step.device_bytes for step in steps), default=0),
        }


@dataclass(frozen=True)
class Progress:
    """So many of the missing frames have been rendered, or have fallen away with a failed job."""

    done: int
    total: int


BatchListener = Callable[[Progress | Outcome], None]


class Ledger:
    """Takes the results of steps, and tells a listener of progress and of each job's end."""

    def __init__(self, outcomes: list[Outcome], listener: BatchListener) -> None:
        self.outcomes, self._listener = outcomes, listener
        self.refused: dict[str, str] = {}
        self.seconds = 0.0
        self._date, self._started = datetime.now(UTC), time.perf_counter()
        self._done = self._shown = 0
        self._total = sum(len(each.job.plan.frames) for each in outcomes)

    def count(self) -> dict[str, int]:
        """The number of jobs of each status."""
        counts = Counter(outcome.status for outcome in self.outcomes)
        return {status: counts[status] for status in get_args(Status)}

    def preview(self, frames: int) -> None:
        """Report the frames of a step that is still running."""
        self._shown = max(self._shown, self._done + frames)
        self._listener(Progress(self._shown, self._total))

    def enter(self, outcome: Outcome, step: Result) -> None:
        """Note a step. The first that fails, or the one that finishes, ends the job."""
        outcome.steps.append(step)
        if outcome.status != "unfinished":
            return
        self._done += step.frames
        if step.error is not None:
            outcome.status = "failed"
            outcome.error = f"On {step.worker}: {step.error}" if step.worker else step.error
            self._done += len(outcome.job.plan.frames) - outcome.rendered
        elif step.devices is not None:
            outcome.status = "done" if outcome.job.plan else "kept"
        self.preview(0)
        if outcome.status != "unfinished":
            self._listener(outcome)

    def manifest(self, error: str | None = None) -> dict[str, Any]:
        """The state of the whole batch. `error` is what ended it early."""
        self.seconds = round(time.perf_counter() - self._started, _DECIMALS)
        return {
            "renderer": renderer_digest(),
            "started": self._date.isoformat(timespec="seconds"),
            "seconds": self.seconds,
            "summary": self.count(),
            "error": error,
            "refused_workers": self.refused,
            "jobs": [outcome.record() for outcome in self.outcomes],
        }
