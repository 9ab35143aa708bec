"""What runs on a worker. Its process has one station, which outlives tasks and batches."""

import logging
import os
import pickle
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

_device_lock = threading.Lock()  # two batches may share a worker that has several threads


def perform(pickled_job: bytes, plan: Plan | None, finish: bool) -> Result:
    """A step of a job, on this worker's device."""
    with _device_lock:
        station = _station(str(get_worker().name))
        try:
            return station.start(pickle.loads(pickled_job), plan, finish=finish)()
        except DeviceError as error:
            # Left alive, it would fail every job at once. Dask gives its chunks to others, and
            # the process that replaces it is vetted again.
            log.critical("%s", error)
            os._exit(error.exit_code)


@cache
def try_device() -> None:
    """Raise unless this worker's device opens. Once it has, that stands."""
    Gpu(_device()).close()


@cache
def _station(worker: str) -> Station:
    return Station(_device(), worker)


def _device() -> str:
    return str(dask.config.get(f"{SETTINGS}.device", "auto"))
