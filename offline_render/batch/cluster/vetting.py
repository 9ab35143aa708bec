"""Lets only those workers render that have our version, assets, folders and a device.

Each worker, however late it joins, checks itself. One that passes gets a Dask resource that all
of the batch's tasks need, and one that does not says why.
"""

import asyncio
import logging
import math
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from distributed import Client, Status, Worker, WorkerPlugin

from offline_render.assets.inputs import inputs_of
from offline_render.batch.cluster.tasks import STEPS_PER_WORKER, try_device
from offline_render.batch.ledger import Ledger
from offline_render.batch.probes import name_of, probes_of
from offline_render.errors import DeviceError, Failure, InputError, RenderError
from offline_render.output import ffmpeg
from offline_render.output.atomic import write_file
from offline_render.output.fingerprint import contents_of, renderer_digest

log = logging.getLogger(__name__)

CENSUS_INTERVAL_S = 1.0


@dataclass(frozen=True)
class Vetting(WorkerPlugin):
    """What the client has. `token` is in each probe, and names the resource and the refusals."""

    token: str
    renderer: str
    encoder: str | None
    assets: dict[Path, list[str]]
    probes: list[Path]

    async def setup(self, worker: Worker) -> None:
        """Admit or refuse this worker."""
        try:
            await asyncio.to_thread(self.check)
        except Exception as error:  # noqa: BLE001 - any reason must reach the client
            worker.log_event(self.token, {"name": worker.name, "why": Failure.of(error).message})
            return
        await worker.set_resources(**{self.token: STEPS_PER_WORKER})
        if worker.status == Status.running:
            # The scheduler looks at tasks that wait for a resource only when a worker resumes.
            worker.status = Status.paused
            worker.status = Status.running

    def check(self) -> None:
        """Raise for the first thing that this process lacks."""
        if (own := renderer_digest()) != self.renderer:
            raise InputError(
                f"It has another version of offline-render: {own}, not {self.renderer}."
            )
        if self.encoder and self.encoder != ffmpeg.build_digest():
            raise InputError("It has another build of ffmpeg, whose segments would not join.")
        for path, contents in self.assets.items():
            if contents_of(path) != contents:
                raise InputError(f"Its {path} differs from the client's.")
        for probe in self.probes:
            if not probe.is_file() or probe.read_text() != self.token:
                raise InputError(f"It does not share the folder {probe.parent} with the client.")
            try:
                tempfile.TemporaryFile(dir=probe.parent).close()
            except OSError as error:
                raise InputError(f"It cannot write in {probe.parent}: {error.strerror}.") from None
        try_device()


class Crew:
    """The workers that may render. A task for them needs `resources`."""

    def __init__(self, client: Client, token: str, ledger: Ledger, wait_s: float) -> None:
        self._client, self._token, self._ledger, self._wait_s = client, token, ledger, wait_s
        self.resources = {token: 1}
        self._size, self._counted, self._manned = 0, -math.inf, time.monotonic()
        self._is_waiting = self._was_manned = False

    def size(self) -> int:
        """How many there are. Raises if all are refused, or there has been none for too long."""
        if (now := time.monotonic()) - self._counted < CENSUS_INTERVAL_S:
            return self._size
        self._counted, client = now, self._client
        workers = _workers_of(client).values()
        self.note_refusals()
        self._size = sum(self._token in worker["resources"] for worker in workers)
        refused, names = self._ledger.refused, {str(worker["name"]) for worker in workers}
        if self._size:
            self._manned, self._was_manned = now, True
        elif names and names <= refused.keys() and not self._was_manned:
            lines = (f"  {name}: {why}" for name, why in refused.items())
            raise DeviceError("\n".join(["No worker can render this batch.", *lines]))
        elif now - self._manned > self._wait_s:
            raise DeviceError(
                f"The scheduler has had no usable worker for {self._wait_s:g} s.\n"
                "Start some with `offline-render worker`, or allow longer with --wait."
            )
        elif not workers and not self._is_waiting:
            log.info("Waiting for workers.")
        self._is_waiting = not self._size
        return self._size

    def note_refusals(self) -> None:
        """Report the workers that have newly been refused."""
        for _, event in self._client.get_events(self._token):
            if (name := str(event["name"])) not in self._ledger.refused:
                self._ledger.refused[name] = event["why"]
                log.warning("Worker %s is left out. %s", name, event["why"])


@contextmanager
def vetted(client: Client, ledger: Ledger, wait_s: float) -> Iterator[Crew]:
    """The crew for the jobs of a ledger. The caller removes the probes."""
    jobs = [outcome.job for outcome in ledger.outcomes if outcome.job.plan]
    name = name_of(ledger.outcomes)
    vetting = Vetting(
        token=f"offline-render-{os.urandom(8).hex()}",
        renderer=renderer_digest(),
        encoder=ffmpeg.build_digest() if any(job.plan.has_video for job in jobs) else None,
        assets={path: contents_of(path) for job in jobs for path in inputs_of(job.scene)},
        probes=probes_of(ledger.outcomes),
    )
    for probe in vetting.probes:
        write_file(probe, [vetting.token.encode()])
    with ExitStack() as cleanup:
        try:
            _require_installed(client)
            with suppress(OSError):  # one worker is out of reach; the others have had it
                client.register_plugin(vetting, name=name)
            cleanup.callback(_withdraw, client, name)
            crew = Crew(client, vetting.token, ledger, wait_s)
            yield crew
            crew.note_refusals()
        except OSError as error:
            raise RenderError(
                f"The scheduler was lost: {error}\nA rerun does only what is missing."
            ) from error


def _require_installed(client: Client) -> None:
    """A worker that cannot even import the vetting cannot refuse itself."""
    answers = client.run(_answer, on_error="return")
    workers = _workers_of(client)
    lines = [
        f"  {workers[address]['name']}: {answer}"
        for address, answer in answers.items()
        if isinstance(answer, ImportError | AttributeError) and address in workers
    ]
    if lines:
        raise DeviceError("\n".join(["These workers lack this version of offline-render:", *lines]))


def _workers_of(client: Client) -> dict[str, dict[str, Any]]:
    """By address. `scheduler_info` would answer from its cache once the scheduler is gone."""
    if client.status != "running" or client.scheduler is None:
        raise OSError("the connection has closed")
    return dict(client.sync(client.scheduler.identity, n_workers=-1)["workers"])


def _answer() -> None:
    """Unpickling it imports this module."""


def _withdraw(client: Client, name: str) -> None:
    if client.status == "running":
        with suppress(OSError, KeyError, ValueError):  # a worker has left, or has just come
            client.unregister_worker_plugin(name)
