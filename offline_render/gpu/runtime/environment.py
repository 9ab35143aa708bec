"""Find out what the machine lacks, and show the installed parts to this process."""

import _ctypes
import ctypes
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from offline_render.errors import DeviceError
from offline_render.gpu.runtime import parts
from offline_render.gpu.runtime.parts import COMPILER, CPU_DRIVER, LOADER, VALIDATION, Part

_VULKAN = "libvulkan.so.1"
# NVIDIA's driver fails to start without these, and CUDA containers have none of them.
_NVIDIA_NEEDS = ("libEGL.so.1", "libX11.so.6", "libXext.so.6")
# Some container hosts mount the driver here, where no loader looks.
_NVIDIA_MOUNT = Path("/usr/local/nvidia/share")
_CONFIG_DIRS = (Path("/etc"), Path("/usr/share"), Path("/usr/local/share"))

# Each of these, if set, replaces the loader's search for manifests.
_DRIVER_OVERRIDES = ("VK_DRIVER_FILES", "VK_ICD_FILENAMES")
_LAYER_OVERRIDES = ("VK_LAYER_PATH",)


def prepare(*, cpu_driver: bool, validation: bool = False) -> None:
    """Make `import vulkan` work, and the GPUs and what is asked for visible to new instances.

    Installs only what is missing, and may be called again to ask for more.
    """
    libraries = (_VULKAN, *_NVIDIA_NEEDS) if _expose_nvidia_driver() else (_VULKAN,)
    lacking = [name for name in libraries if not _load_from_system(name)]
    if not parts.has_builds():
        if _VULKAN in lacking:
            raise DeviceError(
                "This machine has no Vulkan 1.3 loader, and there is none to download for its "
                "platform.\nInstall the system's (Debian: libvulkan1 and mesa-vulkan-drivers)."
            )
        return

    wanted = {LOADER: bool(lacking), CPU_DRIVER: cpu_driver, VALIDATION: validation}
    require([part for part, is_wanted in wanted.items() if is_wanted])
    for name in lacking:
        _load_from_runtime(LOADER.folder / "lib" / name)
    if cpu_driver:
        _expose(CPU_DRIVER.folder / "share", "icd.d", _DRIVER_OVERRIDES)
    if validation:
        _expose(VALIDATION.folder / "share", "explicit_layer.d", _LAYER_OVERRIDES)


def compiler() -> Path:
    """The glslang executable, installed first if need be."""
    if parts.has_builds():
        require([COMPILER])
        return COMPILER.folder / COMPILER.binaries[0]
    if found := shutil.which("glslang") or shutil.which("glslangValidator"):
        return Path(found)
    raise DeviceError(
        "The shaders need compiling, and there is no glslang to download for this platform.\n"
        "Install the system's (Debian: glslang-tools), or install offline-render from a wheel."
    )


def require(wanted: Sequence[Part]) -> None:
    """Install what is missing of `wanted`. If nothing is, the home may be read-only."""
    if not all(os.path.isdir(part.folder) for part in wanted):  # noqa: PTH112 (never raises)
        from offline_render.gpu.runtime.installer import install

        install(wanted)


def _load_from_system(name: str) -> bool:
    """Load a library if the system has a usable one, or it is loaded already."""
    try:
        library = ctypes.CDLL(name)
    except OSError:
        return False
    if name == _VULKAN and not hasattr(library, "vkQueueSubmit2"):  # older than Vulkan 1.3
        _ctypes.dlclose(library._handle)
        return False
    return True


def _load_from_runtime(library: Path) -> None:
    """Load a library by path; from then on, whoever asks for its bare name gets this one."""
    try:
        ctypes.CDLL(str(library))
    except OSError as error:
        raise DeviceError(
            f"Cannot load the runtime: {error}\n"
            f"Delete {library.parents[1]} to have it installed again, or set OFFLINE_RENDER_HOME "
            "to a folder from which programs may run."
        ) from error


def _expose_nvidia_driver() -> bool:
    """Make NVIDIA's driver findable wherever it is mounted, and say whether there is one."""
    folders = (*_CONFIG_DIRS, _NVIDIA_MOUNT)
    found = next((f for f in folders if any(f.glob("vulkan/icd.d/nvidia*.json"))), None)
    if found == _NVIDIA_MOUNT:
        _expose(_NVIDIA_MOUNT, "icd.d", overrides=())
    named = any("nvidia" in os.environ.get(variable, "") for variable in _DRIVER_OVERRIDES)
    if found or named:
        # The runtime's libEGL does not know the system's folders either.
        vendors = os.pathsep.join(str(folder / "glvnd/egl_vendor.d") for folder in folders)
        os.environ.setdefault("__EGL_VENDOR_LIBRARY_DIRS", vendors)
    return bool(found or named)


def _expose(share: Path, kind: str, overrides: Sequence[str]) -> None:
    """Add the manifests in `share/vulkan/<kind>` to those that the loader finds.

    `VK_ADD_DRIVER_FILES` would do, but loaders before 1.3.207, such as Ubuntu 22.04's, ignore it.
    """
    if os.pathsep in str(share):
        raise DeviceError(
            f"Vulkan cannot search {share}, because its name holds a '{os.pathsep}'.\n"
            "Set OFFLINE_RENDER_HOME to a folder without one."
        )
    _prepend("XDG_DATA_DIRS", share, default="/usr/local/share:/usr/share")
    for variable in filter(os.environ.get, overrides):
        _prepend(variable, share / "vulkan" / kind)


def _prepend(variable: str, path: Path, default: str = "") -> None:
    paths = (os.environ.get(variable) or default).split(os.pathsep)
    if str(path) not in paths:
        os.environ[variable] = os.pathsep.join([str(path), *paths])
