"""What the runtime asks for on each kind of machine, and that the real one works."""

import os
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from offline_render.cli import main
from offline_render.errors import DeviceError
from offline_render.gpu import runtime
from offline_render.gpu.runtime import environment, parts
from offline_render.gpu.runtime.bundle import linked_libraries

needs_builds = pytest.mark.skipif(not parts.has_builds(), reason="no runtime for this platform")

VULKAN, EGL, X11 = "libvulkan.so.1", "libEGL.so.1", {"libX11.so.6", "libXext.so.6"}
GLIBC = re.compile(r"(lib(c|m|dl|rt|pthread)|ld-linux-x86-64)\.so\.\d")


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A pretended machine with no driver, which records what is installed and loaded on it."""
    state = SimpleNamespace(libraries=set(), installed=[], loaded=[])
    state.etc, state.mount = tmp_path / "etc", tmp_path / "nvidia"
    monkeypatch.setattr(os, "environ", {"OFFLINE_RENDER_HOME": str(tmp_path / "home")})
    monkeypatch.setattr(parts, "has_builds", lambda: True)
    monkeypatch.setattr(environment, "_CONFIG_DIRS", (state.etc,))
    monkeypatch.setattr(environment, "_NVIDIA_MOUNT", state.mount)
    monkeypatch.setattr(environment, "_load_from_system", state.libraries.__contains__)
    monkeypatch.setattr(environment, "_load_from_runtime", lambda p: state.loaded.append(p.name))
    monkeypatch.setattr(environment, "require", state.installed.extend)
    return state


def add_nvidia_driver(share):
    (share / "vulkan/icd.d").mkdir(parents=True)
    (share / "vulkan/icd.d/nvidia_icd.json").touch()


def test_home_follows_the_override_then_the_cache_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("OFFLINE_RENDER_HOME", "relative")
    assert runtime.home() == tmp_path / "relative"
    monkeypatch.setenv("OFFLINE_RENDER_HOME", "")
    assert runtime.home() == tmp_path / "cache/offline-render"


def test_the_pins_are_exactly_the_packages_of_the_parts():
    packages = {package for part in parts.PARTS.values() for package in part.packages}
    assert packages == set(parts.pins().values())
    assert all(re.fullmatch("[0-9a-f]{64}", package.sha256) for package in packages)


def test_a_bare_machine_gets_the_loader_and_the_cpu_driver(machine):
    runtime.prepare(cpu_driver=True)
    assert machine.installed == [parts.LOADER, parts.CPU_DRIVER]
    assert machine.loaded == [VULKAN]


def test_a_complete_gpu_machine_gets_nothing(machine):
    add_nvidia_driver(machine.etc)
    add_nvidia_driver(machine.mount)
    machine.libraries.update({VULKAN, EGL, *X11})
    runtime.prepare(cpu_driver=False)
    assert machine.installed == machine.loaded == []
    assert "XDG_DATA_DIRS" not in os.environ  # or the GPU would be listed twice


def test_a_container_gets_what_it_lacks_and_finds_the_mounted_driver(machine):
    add_nvidia_driver(machine.mount)
    machine.libraries.update(X11)
    runtime.prepare(cpu_driver=False)
    assert machine.installed == [parts.LOADER]
    assert machine.loaded == [VULKAN, EGL]
    assert os.environ["XDG_DATA_DIRS"] == f"{machine.mount}:/usr/local/share:/usr/share"
    assert f"{machine.mount}/glvnd/egl_vendor.d" in os.environ["__EGL_VENDOR_LIBRARY_DIRS"]


def test_the_cpu_driver_is_added_once_to_the_users_own_choice(machine):
    os.environ["VK_DRIVER_FILES"] = "mine.json"
    runtime.prepare(cpu_driver=True)
    runtime.prepare(cpu_driver=True)
    ours = parts.CPU_DRIVER.folder / "share/vulkan/icd.d"
    assert os.environ["VK_DRIVER_FILES"] == f"{ours}:mine.json"
    assert "VK_ICD_FILENAMES" not in os.environ


def test_a_home_that_vulkan_cannot_search_is_refused(machine):
    os.environ["OFFLINE_RENDER_HOME"] += ":old"
    with pytest.raises(DeviceError, match="OFFLINE_RENDER_HOME"):
        runtime.prepare(cpu_driver=True)


def test_without_builds_the_system_serves(machine, monkeypatch, tmp_path):
    monkeypatch.setattr(parts, "has_builds", lambda: False)
    os.environ["PATH"] = str(tmp_path)
    with pytest.raises(DeviceError, match="libvulkan1"):
        runtime.prepare(cpu_driver=True)
    with pytest.raises(DeviceError, match="glslang-tools"):
        runtime.compiler()

    machine.libraries.add(VULKAN)
    (tmp_path / "glslangValidator").touch(mode=0o755)
    runtime.prepare(cpu_driver=True, validation=True)
    assert runtime.compiler() == tmp_path / "glslangValidator"
    assert machine.installed == []


@needs_builds
@pytest.mark.parametrize("part", parts.PARTS.values(), ids=list(parts.PARTS))
def test_a_part_needs_nothing_of_the_system_but_glibc(part):
    environment.require([part])
    binaries = [*part.folder.glob("lib/*"), *part.folder.glob("bin/*")]
    linked = {name for binary in binaries for name in linked_libraries(binary)}
    outside = linked - {binary.name for binary in binaries}
    assert outside
    assert [name for name in outside if not GLIBC.fullmatch(name)] == []


@needs_builds
def test_a_moved_runtime_works_after_numpy_and_without_rattler(tmp_path):
    """The validation layers need a newer libstdc++ than Debian 12's, which numpy loads."""
    wanted = [parts.LOADER, parts.CPU_DRIVER, parts.VALIDATION]
    environment.require(wanted)
    for part in wanted:
        shutil.copytree(part.folder, tmp_path / "new home/runtime" / part.folder.name)
    script = """
import sys
import numpy
sys.modules["rattler"] = None
from offline_render.gpu import Gpu
with Gpu(device="cpu") as gpu:
    print(gpu.info.driver)
    print(open("/proc/self/maps").read())
"""
    clean = {"OFFLINE_RENDER_HOME": str(tmp_path / "new home"), "OFFLINE_RENDER_VALIDATE": "1"}
    output = subprocess.check_output([sys.executable, "-c", script], env=clean, text=True)
    shutil.rmtree(tmp_path / "new home")
    assert runtime.cpu_driver_version() in output.splitlines()[0]
    assert re.search(r"new home/.*/libVkLayer_khronos_validation\.so", output)
    assert re.search(r"new home/.*/ownstdc\+\+", output)
    assert str(runtime.home()) not in output


@needs_builds
def test_setup_installs_and_lists_what_a_render_can_need(capsys):
    assert main(["setup"]) == 0
    heading, *rows = capsys.readouterr().out.splitlines()
    assert str(runtime.home()) in heading
    assert [row.split()[0] for row in rows] == ["loader", "cpu-driver", "compiler"]
    assert all(parts.PARTS[row.split()[0]].folder.is_dir() for row in rows)


def test_setup_refuses_an_unknown_part(capsys):
    assert main(["setup", "gpu-driver"]) == 2
    assert "cpu-driver" in capsys.readouterr().err
