"""What runs on a worker. Its process has one station, which outlives tasks and batches."""

import logging
import os
import pickle
import signal
import threading
from functools import cache

import dask.config
from distributed import get_worker

from offline_render.batch.station import Result, Station
from offline_render.errors import DeviceError
from offline_render.gpu import Gpu
from offline_render.output import Plan

log = logging.getLogger(__name__)

SETTINGS = "offline-render"
"""Our section of Dask's configuration."""

STEPS_PER_WORKER = 2
"""One renders while the files of the other are encoded."""

_device_lock = threading.Lock()


def dask_setup(_worker: object) -> None:
    """Dask calls this in the workers that we start. Ctrl-C is for their parent, which ends them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def perform(pickled_job: bytes, plan: Plan | None, finish: bool) -> Result:
    """A step of a job, on this worker's device."""
    with _device_lock:
        station = _station(str(get_worker().name))
        try:
            complete = station.start(pickle.loads(pickled_job), plan, finish=finish)
        except DeviceError as error:
            # Left alive, it would fail every job at once. Dask gives its chunks to others, and
            # the process that replaces it is vetted again.
            log.critical("%s", error)
            os._exit(error.exit_code)
    return complete()


@cache
def try_device() -> None:
    """Raise unless this worker's device opens. Once it has, that stands."""
    Gpu(_device()).close()


@cache
def _station(worker: str) -> Station:
    return Station(_device(), worker)


def _device() -> str:
    return str(dask.config.get(f"{SETTINGS}.device", "auto"))
