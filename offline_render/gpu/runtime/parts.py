"""The parts of the runtime, the pinned packages they are made from, and where they are kept."""

import hashlib
import json
import os
import platform
from dataclasses import dataclass
from functools import cache
from pathlib import Path

CHANNEL = "conda-forge"
SUBDIR = "linux-64"
PINS = Path(__file__).with_name("pins.json")

# Raise this when the installer lays out the same packages differently.
_LAYOUT_VERSION = 1


@dataclass(frozen=True)
class Package:
    """One exact build of a conda package."""

    name: str
    version: str
    build: str
    size: int
    sha256: str

    @property
    def file_name(self) -> str:
        """The name of the archive in its channel."""
        return f"{self.name}-{self.version}-{self.build}.conda"


@dataclass(frozen=True)
class Part:
    """A self-contained piece of the runtime, installed whole or not at all."""

    name: str
    title: str
    package_names: tuple[str, ...]
    """The package that gives the part its version, then those whose libraries it links."""
    binaries: tuple[str, ...]
    """The files to keep, with whatever they link."""
    manifest: str | None = None
    """For a driver or a layer, the file through which the Vulkan loader finds it."""

    @property
    def packages(self) -> list[Package]:
        """The pinned builds."""
        return [pins()[name] for name in self.package_names]

    @property
    def version(self) -> str:
        """The version of the main package."""
        return self.packages[0].version

    @property
    def folder(self) -> Path:
        """Where it lies once complete; named by its content, so that releases can share a home."""
        recipe = repr((_LAYOUT_VERSION, self.binaries, [p.sha256 for p in self.packages]))
        digest = hashlib.sha256(recipe.encode()).hexdigest()
        return home() / "runtime" / f"{self.name}-{self.version}-{digest[:8]}"


_CXX = ("libstdcxx", "libgcc")
_X11 = ("xorg-libx11", "libxcb", "xorg-libxau", "xorg-libxdmcp")
_LLVM = ("libllvm23", "libxml2-16", "icu", "libiconv", "libzlib", "zstd")

LOADER = Part(
    "loader",
    "the Vulkan loader and libEGL",
    ("libvulkan-loader", "libegl", "libglvnd", "xorg-libxext", *_X11),
    ("lib/libvulkan.so.1", "lib/libEGL.so.1", "lib/libX11.so.6", "lib/libXext.so.6"),
)
CPU_DRIVER = Part(
    "cpu-driver",
    "the CPU driver",
    (
        "mesa-lavapipe",
        "spirv-tools",
        "libdrm",
        "libexpat",
        "xorg-libxshmfence",
        *_LLVM,
        *_X11,
        *_CXX,
    ),
    ("lib/libvulkan_lvp.so",),
    manifest="share/vulkan/icd.d/lvp_icd.x86_64.json",
)
COMPILER = Part(
    "compiler",
    "the shader compiler",
    ("glslang", "spirv-tools", *_CXX),
    ("bin/glslang",),
)
VALIDATION = Part(
    "validation",
    "the validation layers",
    ("vulkan-validation-layers", *_CXX),
    ("lib/libVkLayer_khronos_validation.so",),
    manifest="share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json",
)
PARTS = {part.name: part for part in (LOADER, CPU_DRIVER, COMPILER, VALIDATION)}


def home() -> Path:
    """The folder that holds the runtime and every cache. It may not exist yet."""
    if override := os.environ.get("OFFLINE_RENDER_HOME"):
        return Path(override).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "offline-render"


def has_builds() -> bool:
    """Whether the pinned packages run here. Elsewhere, the system's Vulkan and glslang serve."""
    return platform.machine() == "x86_64" and platform.libc_ver()[0] == "glibc"


def cpu_driver_version() -> str:
    """The Mesa version of the pinned CPU driver, the reference for golden images."""
    return CPU_DRIVER.version


@cache
def pins() -> dict[str, Package]:
    """Every pinned package, by name. `tools/pin_runtime.py` writes the list."""
    return {entry["name"]: Package(**entry) for entry in json.loads(PINS.read_bytes())}
