"""Start Vulkan with the drivers that a request needs, and no more."""

from offline_render.gpu import runtime
from offline_render.gpu.choice import Chooser
from offline_render.gpu.instance import Instance
from offline_render.gpu.machine import inspect_machine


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


def _start(*, cpu_driver: bool, validate: bool) -> tuple[Instance, Chooser]:
    runtime.prepare(cpu_driver=cpu_driver, validation=validate)
    instance = Instance(validate=validate)
    devices = [device.info for device in instance.devices]
    return instance, Chooser(devices, inspect_machine(), runtime.cpu_driver_version())
