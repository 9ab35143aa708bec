"""Hands the steps of jobs to Dask a few at a time, and enters what comes back."""

import math
import os
import pickle
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from queue import Empty, SimpleQueue

from distributed import Client, Future, KilledWorker

from offline_render.batch.cluster import tasks
from offline_render.batch.cluster.vetting import CENSUS_INTERVAL_S, Crew
from offline_render.batch.ledger import Ledger, Outcome
from offline_render.batch.station import Result
from offline_render.errors import Failure
from offline_render.output import Plan
from offline_render.output.frame_list import name_frames
from offline_render.output.segments import SEGMENT_FRAMES

_CHUNKS_PER_WORKER = 4  # at least, so that all end at about the same time
_CHUNK_FRAMES_PER_WORKER = 4  # chunks grow with the cluster, so that its tasks a second do not


@dataclass(frozen=True, eq=False)
class _Step:
    outcome: Outcome
    pickled_job: bytes
    plan: Plan | None
    finish: bool


class Dispatch:
    """One batch's traffic with the scheduler.

    Dask blames a crash on every task that the worker held, running or not. So a step that it gives
    up on runs once more with no other under way, and only then fails its job.
    """

    def __init__(
        self, client: Client, crew: Crew, ledger: Ledger, chunk_frames: int | None
    ) -> None:
        self._client, self._crew, self._ledger = client, crew, ledger
        self._chunk_frames = chunk_frames
        self._running: dict[Future[Result], _Step] = {}
        self._ended: SimpleQueue[Future[Result]] = SimpleQueue()
        self._ready: deque[_Step] = deque()
        self._suspects: deque[_Step] = deque()
        self._on_trial: _Step | None = None
        self._chunks_left: Counter[Outcome] = Counter()

    def run(self, work: Sequence[Outcome]) -> None:
        """Return when each of these jobs is done or has failed."""
        jobs, frames = deque(work), sum(len(each.job.plan.frames) for each in work)
        while jobs or self._ready or self._suspects or self._running:
            workers = self._crew.size()
            if self._suspects and not self._running:
                self._on_trial = self._suspects.popleft()
                self._submit(self._on_trial)
            while self._has_room(workers) and (jobs or self._ready):
                if not self._ready:
                    self._ready.extend(self._steps(jobs.popleft(), frames, workers))
                self._submit(self._ready.popleft())
            if self._running or not workers:
                self._collect()

    def _has_room(self, workers: int) -> bool:
        in_doubt = self._suspects or self._on_trial in self._running.values()
        return not in_doubt and len(self._running) < tasks.STEPS_PER_WORKER * workers

    def _steps(self, outcome: Outcome, frames: int, workers: int) -> Iterator[_Step]:
        longest = max(SEGMENT_FRAMES, _CHUNK_FRAMES_PER_WORKER * workers)
        fitting = min(math.ceil(frames / (_CHUNKS_PER_WORKER * workers)), longest)
        chunks = outcome.job.plan.split(self._chunk_frames or fitting)
        self._chunks_left[outcome] = len(chunks)
        pickled = pickle.dumps(outcome.job)
        return (_Step(outcome, pickled, chunk, finish=len(chunks) == 1) for chunk in chunks)

    def _submit(self, step: _Step) -> None:
        if step.outcome.status == "failed":
            return
        future = self._client.submit(
            tasks.perform,
            *(step.pickled_job, step.plan, step.finish),
            key=f"{'render' if step.plan else 'finish'}-{os.urandom(16).hex()}",
            resources=self._crew.resources,
        )
        self._running[future] = step
        future.add_done_callback(self._ended.put)

    def _collect(self) -> None:
        try:
            future = self._ended.get(timeout=CENSUS_INTERVAL_S)
            result = future.result(timeout=CENSUS_INTERVAL_S)
        except Empty:
            return
        except TimeoutError:  # the result went with its worker, and is being made again
            future.add_done_callback(self._ended.put)
            return
        except CancelledError as error:
            raise OSError("it has dropped the batch's tasks") from error
        except KilledWorker as error:
            if self._running[future] is not self._on_trial:
                self._suspects.append(self._running.pop(future))
                return
            result = _crash(self._running[future], error)
        except OSError:
            raise
        except Exception as error:  # noqa: BLE001 - a task that could not start fails only its job
            result = Result(error=Failure.of(error).message)
        self._enter(self._running.pop(future), result)

    def _enter(self, step: _Step, result: Result) -> None:
        self._ledger.enter(step.outcome, result)
        self._chunks_left[step.outcome] -= 1
        if not step.finish and not self._chunks_left[step.outcome]:
            self._ready.appendleft(_Step(step.outcome, step.pickled_job, None, finish=True))


def _crash(step: _Step, error: KilledWorker) -> Result:
    doing = name_frames(step.plan.frames) if step.plan and step.plan.frames else "its last step"
    return Result(
        str(error.last_worker.name),
        error=f"The worker's process died each time it was given {doing}.\n"
        "It may run out of memory, or crash the driver. `offline-render render` shows which.",
    )
