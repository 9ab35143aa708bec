"""Which device a request means. Pure logic: the facts come from `instance` and `machine`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from offline_render.errors import DeviceError, InputError
from offline_render.gpu.machine import NVIDIA, Machine

GIB = 2**30
_UUID_PREFIX = re.compile(r"gpu-[0-9a-f][0-9a-f-]*|[0-9a-f]{8}[0-9a-f-]*")
_INDEX = re.compile(r"[0-9]{1,7}")  # eight digits are the start of a UUID
_HIDES_ALL = ("", "-1", "none", "nodevfiles")  # the last is Slurm's, for a job without GPUs
_NVIDIA_REMEDY = (
    "In a container, start it with NVIDIA_DRIVER_CAPABILITIES=all; elsewhere install the "
    "driver's graphics libraries (libnvidia-gl). If its nvidia_icd.json lies in an unusual "
    "place, name that file in VK_ADD_DRIVER_FILES. MIG instances have no Vulkan."
)
_MESA_REMEDY = (
    "Install Mesa's Vulkan drivers (mesa-vulkan-drivers), and join the group that owns "
    "/dev/dri/renderD*."
)
_NO_CPU_DRIVER = (
    "Vulkan finds no CPU driver. Off x86-64 Linux, install Mesa's (mesa-vulkan-drivers); "
    "otherwise VK_LOADER_DEBUG=error,warn shows why it does not load."
)
_CPU_REMEDY = "To render without a GPU, far more slowly, pass --device cpu."


@dataclass(frozen=True)
class DeviceInfo:
    """A device as Vulkan reports it. `lacks` names what it needs to run our kernels."""

    name: str
    kind: Literal["gpu", "cpu"]
    driver: str
    uuid: str
    vendor: str = ""
    discrete: bool = False
    memory_bytes: int = 0
    pci_address: tuple[int, ...] = ()
    lacks: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.kind == "cpu":
            return f"the CPU driver, {self.driver}"
        return f"{self.name} (driver {self.driver}, UUID {self.uuid})"

    def is_mesa(self, version: str) -> bool:
        """Whether the driver is exactly this release of Mesa."""
        return f" Mesa {version} " in f" {self.driver} "


@dataclass(frozen=True)
class Candidate:
    """A device, the `--device` value that picks it, and why it cannot be used if it cannot."""

    info: DeviceInfo
    selector: str | None
    problem: str | None


class Chooser:
    """Answers requests for a device, given what Vulkan reports and what the machine holds."""

    def __init__(self, devices: Sequence[DeviceInfo], machine: Machine, pinned_mesa: str) -> None:
        self._machine = machine
        self._pinned_mesa = pinned_mesa
        self._cpus = [device for device in devices if device.kind == "cpu"]
        # A GPU shows once per driver that serves it: keep the entry that lacks least.
        by_lack = sorted(devices, key=lambda device: -len(device.lacks))
        gpus = {device.uuid: device for device in by_lack if device.kind == "gpu"}
        self._gpus = sorted(gpus.values(), key=lambda device: device.pci_address)

    def candidates(self) -> list[Candidate]:
        """Every device: GPUs by index, hidden GPUs, then CPU drivers with the preferred first."""
        visible = self._visible_gpus()
        hidden = [gpu for gpu in self._gpus if gpu not in visible]
        return [
            *(Candidate(gpu, str(index), _lack(gpu)) for index, gpu in enumerate(visible)),
            *(Candidate(gpu, None, f"hidden by {self._variable()}") for gpu in hidden),
            *self._cpu_candidates(),
        ]

    def unreachable(self) -> list[str]:
        """A sentence with its remedy for each maker whose GPU is there but not seen by Vulkan."""
        vendors = self._machine.gpu_vendors - {gpu.vendor for gpu in self._gpus}
        return [
            f"This machine has an {vendor} GPU that Vulkan cannot reach. "
            + (_NVIDIA_REMEDY if vendor == NVIDIA else _MESA_REMEDY)
            for vendor in sorted(vendors - self._renounced_vendors())
        ]

    def needs_cpu_driver(self, request: str) -> bool:
        """Whether the answer to a request from `parse_request` can only be a CPU driver."""
        if request == "auto":
            vendors = self._machine.gpu_vendors | {gpu.vendor for gpu in self._gpus}
            return not vendors - self._renounced_vendors()
        return request == "cpu" or (request != "gpu" and not self.has_gpu())

    def has_gpu(self) -> bool:
        """Whether there is any sign of a GPU, usable or not."""
        return bool(self._gpus or self._machine.gpu_vendors)

    def choose(self, request: str) -> DeviceInfo:
        """The device for a request from `parse_request`, or an error with the reasons."""
        on_cpu = self.needs_cpu_driver(request)
        pool = [each for each in self.candidates() if (each.info.kind == "cpu") == on_cpu]
        usable = [each for each in pool if each.problem is None]
        if _INDEX.fullmatch(request):
            index = "cpu" if on_cpu and int(request) == 0 else str(int(request))
            usable = [each for each in usable if each.selector == index]
        elif _UUID_PREFIX.fullmatch(request):
            usable = [each for each in usable if _has_uuid(each.info, request)]
            if len(usable) > 1:
                raise InputError(f"--device {request} fits several GPUs: give more of the UUID.")
        if not usable:
            raise DeviceError(self._refusal(request, pool, on_cpu))
        return max((each.info for each in usable), key=self._merit)

    def _merit(self, device: DeviceInfo) -> tuple[bool, int]:
        """Equals fall to the lowest index, and so do GPUs that the user has put in order."""
        if device.vendor == NVIDIA and self._machine.cuda_visible_devices is not None:
            return True, GIB
        return device.discrete, round(device.memory_bytes / GIB)

    def _visible_gpus(self) -> list[DeviceInfo]:
        nvidia = [gpu for gpu in self._gpus if gpu.vendor == NVIDIA]
        if self._machine.cuda_visible_devices is not None:
            nvidia = _cuda_visible(nvidia, self._machine.cuda_visible_devices)
        return nvidia + [gpu for gpu in self._gpus if gpu.vendor != NVIDIA]

    def _cpu_candidates(self) -> list[Candidate]:
        found: list[Candidate] = []
        for cpu in sorted(self._cpus, key=lambda device: not device.is_mesa(self._pinned_mesa)):
            problem = _lack(cpu)
            if problem is None and any(each.selector for each in found):
                problem = "another CPU driver is preferred"
            found.append(Candidate(cpu, None if problem else "cpu", problem))
        return found

    def _renounced_vendors(self) -> set[str]:
        """NVIDIA, if the user has hidden all its GPUs on purpose."""
        value = self._machine.cuda_visible_devices
        return {NVIDIA} if value is not None and value.strip().lower() in _HIDES_ALL else set()

    def _variable(self) -> str:
        return f"CUDA_VISIBLE_DEVICES={self._machine.cuda_visible_devices!r}"

    def _refusal(self, request: str, pool: list[Candidate], on_cpu: bool) -> str:
        lines = [f"No usable device for --device {request}."]
        lines += [
            f"{each.info.name}: {each.problem or f'usable as --device {each.selector}'}."
            for each in pool
        ]
        if on_cpu and not pool:
            lines.append(_NO_CPU_DRIVER)
        if not on_cpu:
            lines += self.unreachable() if self.has_gpu() else ["This machine has no GPU."]
            lines.append(_CPU_REMEDY)
        return "\n".join(lines)


def parse_request(device: str | int) -> str:
    """Check the form of a `--device` value and normalise it."""
    request = str(device).strip().lower()
    named = request in ("auto", "gpu", "cpu")
    if named or _INDEX.fullmatch(request) or _UUID_PREFIX.fullmatch(request):
        return request
    raise InputError(
        f"--device {device!r} is none of auto, gpu, cpu, an index or a UUID.\n"
        "`offline-render devices` lists the devices."
    )


def _cuda_visible(gpus: list[DeviceInfo], variable: str) -> list[DeviceInfo]:
    """Apply CUDA_VISIBLE_DEVICES as CUDA does: the list ends at its first invalid entry."""
    visible: list[DeviceInfo] = []
    for entry in (part.strip().lower() for part in variable.split(",")):
        if _INDEX.fullmatch(entry):
            named = gpus[int(entry) : int(entry) + 1]
        else:
            named = [gpu for gpu in gpus if _UUID_PREFIX.fullmatch(entry) and _has_uuid(gpu, entry)]
        if len(named) != 1 or named[0] in visible:
            break
        visible += named
    return visible


def _has_uuid(device: DeviceInfo, prefix: str) -> bool:
    return device.uuid.replace("-", "").startswith(prefix.removeprefix("gpu-").replace("-", ""))


def _lack(device: DeviceInfo) -> str | None:
    return f"lacks {', '.join(device.lacks)} with {device.driver}" if device.lacks else None
