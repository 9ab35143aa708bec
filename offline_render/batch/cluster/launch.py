"""Starts workers and local clusters, and reaches a scheduler."""

import asyncio
import logging
import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import dask.config
from distributed import Client, Nanny, Scheduler, Security, SpecCluster
from distributed.comm.core import connect
from distributed.utils import silence_logging_cmgr

from offline_render.batch.cluster import tasks
from offline_render.errors import DeviceError, InputError
from offline_render.gpu import Gpu

log = logging.getLogger(__name__)

CONNECT_S = 10.0
LOOPBACK = "127.0.0.1"

# Dask always opens an HTTP port. Ours is on loopback and serves nothing.
_HTTP_ADDRESS = f"{LOOPBACK}:0"
_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,  # it takes the GIL a hundred times a second
    # Dask's value gives each frame's memory back to the system, to be faulted in again.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
}
_LOCAL_SETTINGS = {"distributed.scheduler.allowed-failures": 1}


@contextmanager
def connected(address: str) -> Iterator[Client]:
    """A client of a running scheduler, with the TLS settings of Dask's configuration."""
    with silence_logging_cmgr(logging.CRITICAL):
        with _reaching(address):
            asyncio.run(_knock(address))
            client = Client(address, timeout=CONNECT_S, set_as_default=False)
        with client:
            yield client


@contextmanager
def local_cluster(devices: Sequence[str]) -> Iterator[Client]:
    """A client of one new worker for each device.

    Other users of the machine can reach loopback too, so it takes only a key made for this run.
    """
    security = Security.temporary()
    common = {"host": LOOPBACK, "protocol": "tls", "security": security}
    scheduler = {**common, "port": 0, "dashboard": False, "dashboard_address": _HTTP_ADDRESS}
    workers = {
        name: {"cls": Nanny, "options": {**options, **common, "silence_logs": logging.CRITICAL}}
        for name, options in _workers(devices).items()
    }
    with (
        dask.config.set(_SETTINGS | _LOCAL_SETTINGS),
        SpecCluster(
            workers,
            {"cls": Scheduler, "options": scheduler},
            security=security,
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def serve(address: str, devices: Sequence[str], host: str | None, wait_s: float) -> None:
    """Run a worker for each device until the scheduler ends or is lost. Crashed ones restart."""
    for device in dict.fromkeys(devices):
        Gpu(device).close()
    shared: dict[str, Any] = {
        "host": host,
        "death_timeout": wait_s,
        "silence_logs": logging.WARNING,
    }

    async def work() -> None:
        options = _workers(devices).items()
        with _reaching(address):
            nannies = [Nanny(address, name=name, **own, **shared) for name, own in options]
        try:
            with _reaching(address):
                await asyncio.gather(*(nanny.start() for nanny in nannies))
            log.info("Working for %s as %s.", address, ", ".join(each.name for each in nannies))
            await asyncio.gather(*(nanny.finished() for nanny in nannies))
        finally:
            await asyncio.gather(*(nanny.close() for nanny in nannies))

    with dask.config.set(_SETTINGS):
        asyncio.run(work())
    log.info("The scheduler has closed, or is out of reach.")


def _workers(devices: Sequence[str]) -> dict[str, dict[str, Any]]:
    """The options of each one's nanny, by a name that no other on the cluster has."""
    return {
        f"{socket.gethostname()}/{device}/{os.getpid()}-{index}": {
            "nthreads": tasks.STEPS_PER_WORKER,
            "memory_limit": 0,  # Dask could spill nothing of ours, and would pause for good
            "dashboard": False,
            "dashboard_address": _HTTP_ADDRESS,
            "config": {tasks.SETTINGS: {"device": device}},
            "preload": [*dask.config.get("distributed.worker.preload"), tasks.__name__],
        }
        for index, device in enumerate(devices)
    }


async def _knock(address: str) -> None:
    """A `Client` that fails on a bad address holds up the end of the process for its timeout."""
    connection = await connect(address, CONNECT_S, **Security().get_connection_args("client"))
    await connection.close()


@contextmanager
def _reaching(address: str) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:
        raise DeviceError(
            f"Cannot reach a scheduler at {address}: {_reason(error)}\n"
            "Check that `dask scheduler` runs there, with the same TLS settings as here."
        ) from error
    except (ValueError, TypeError) as error:
        raise InputError(
            f"Cannot use the scheduler {address}: {error}\n"
            "An address is like tcp://host:8786, or tls://host:8786 with Dask's TLS settings."
        ) from error


def _reason(error: BaseException) -> str:
    """That of the first cause, without what Dask has wrapped round it."""
    while error.__cause__:
        error = error.__cause__
    return str(error) or "no answer"
