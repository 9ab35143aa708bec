"""The GPUs that the operating system offers this process, whether or not Vulkan reaches them."""

import os
from dataclasses import dataclass
from pathlib import Path

NVIDIA = "NVIDIA"
VENDORS = {0x10DE: NVIDIA, 0x1002: "AMD", 0x8086: "Intel"}
"""GPU makers by PCI vendor id."""


@dataclass(frozen=True)
class Machine:
    """What device choice needs to know besides what Vulkan reports."""

    gpu_vendors: frozenset[str] = frozenset()
    cuda_visible_devices: str | None = None


def inspect_machine(root: Path = Path("/")) -> Machine:
    """Look at the device nodes. The PCI bus would also show GPUs that a container was not given."""
    vendors = {NVIDIA for _ in root.glob("dev/nvidia[0-9]*")}
    for node in root.glob("dev/dri/renderD*"):
        vendor_file = root / "sys/class/drm" / node.name / "device/vendor"
        if vendor_file.exists() and (vendor := VENDORS.get(int(vendor_file.read_text(), 16))):
            vendors.add(vendor)
    return Machine(frozenset(vendors), os.environ.get("CUDA_VISIBLE_DEVICES"))
