"""Start Vulkan with the drivers that a request needs, and no more."""

import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from offline_render.gpu import runtime
from offline_render.gpu.choice import Chooser, DeviceInfo
from offline_render.gpu.instance import Instance
from offline_render.gpu.machine import inspect_machine
from offline_render.gpu.runtime.parts import CPU_DRIVER, has_builds

log = logging.getLogger(__name__)


def discover(request: str, *, validate: bool = False) -> tuple[Instance, Chooser]:
    """An instance, which the caller closes, and the choice among its devices.

    The CPU driver is fetched only once it is clear that no GPU will answer the request.
    """
    if request != "cpu":
        instance, chooser = _start(cpu_driver=False, validate=validate)
        if not chooser.needs_cpu_driver(request):
            return instance, chooser
        instance.close()
    return _start(cpu_driver=True, validate=validate)


def survey() -> Chooser:
    """The choice among all devices. The pinned CPU driver counts, but is not fetched for this."""
    installed = CPU_DRIVER.folder.is_dir()
    instance, chooser = _start(cpu_driver=installed, validate=False)
    instance.close()
    if installed or not has_builds():
        return chooser
    promised = DeviceInfo(
        "llvmpipe", "cpu", f"Mesa {CPU_DRIVER.version} (fetched on first use)", ""
    )
    return _chooser([*(device.info for device in instance.devices), promised])


def announce(device: DeviceInfo, request: str, chooser: Chooser) -> None:
    """Say which device was chosen, why if it is no GPU, and what the choice had to pass over."""
    reason = ""
    if request == "auto" and device.kind == "cpu":
        reason = "CUDA_VISIBLE_DEVICES hides every GPU. " if chooser.has_gpu() else "No GPU found. "
    log.info("%sUsing %s.", reason, device)
    if request in ("auto", "gpu"):
        for notice in chooser.unreachable():
            log.warning("%s", notice)


def _start(*, cpu_driver: bool, validate: bool) -> tuple[Instance, Chooser]:
    runtime.prepare(cpu_driver=cpu_driver, validation=validate)
    with _cpu_memory_in_temporary_folder() if cpu_driver else nullcontext():
        instance = Instance(validate=validate)
    return instance, _chooser([device.info for device in instance.devices])


def _chooser(devices: list[DeviceInfo]) -> Chooser:
    return Chooser(devices, inspect_machine(), runtime.cpu_driver_version())


@contextmanager
def _cpu_memory_in_temporary_folder() -> Iterator[None]:
    """The pinned CPU driver maps all its memory from a file that it creates in XDG_RUNTIME_DIR.

    That folder is small, and in a batch job or under `su` it is often out of reach. Either
    crashes the driver.
    """
    variable = "XDG_RUNTIME_DIR"
    original = os.environ.get(variable)
    os.environ[variable] = tempfile.gettempdir()
    try:
        yield
    finally:
        if original is None:
            del os.environ[variable]
        else:
            os.environ[variable] = original
