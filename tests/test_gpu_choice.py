"""Device choice, on machines that are only described."""

import logging
from dataclasses import replace

import pytest

from offline_render.cli import devices, main
from offline_render.errors import DeviceError, InputError
from offline_render.gpu import DeviceInfo, discovery, runtime
from offline_render.gpu.choice import GIB, Chooser, parse_request
from offline_render.gpu.machine import Machine, inspect_machine


def card(name, bus, uuid, vendor="NVIDIA", gib=80):
    uuid += "-0000-0000-0000-000000000000"
    return DeviceInfo(name, "gpu", "580.1", uuid, vendor, vendor != "Intel", gib * GIB, (0, bus))


FIRST = card("first", 1, "aaaa1111")
SECOND = card("second", 2, "aaaa2222")
LARGE = card("large", 3, "12345678", gib=140)
INTEGRATED = card("integrated", 0, "cccc0000", "Intel", gib=256)
PINNED = DeviceInfo("llvmpipe", "cpu", "Mesa 26.2.3 (LLVM 23)", "6d657361-0001")
SYSTEM = DeviceInfo("llvmpipe", "cpu", "Mesa 26.2.30 (LLVM 23)", "6d657361-0002")
SERVER = [SYSTEM, LARGE, INTEGRATED, SECOND, PINNED, FIRST]


def chooser(found, visible=None, vendors=()):
    return Chooser(found, Machine(frozenset(vendors), visible), "26.2.3")


def choose(request, *machine, **facts):
    return chooser(*machine, **facts).choose(parse_request(request))


@pytest.mark.parametrize(
    ("request_", "visible", "expected"),
    [
        ("auto", None, LARGE),
        ("GPU", None, LARGE),
        ("cpu", None, PINNED),
        (0, None, FIRST),
        ("3", None, INTEGRATED),
        (SECOND.uuid, None, SECOND),
        ("GPU-AAAA2", None, SECOND),
        ("12345678", None, LARGE),
        ("auto", "1", SECOND),
        ("auto", "1,2", SECOND),
        ("1", "2, 0", FIRST),
        ("auto", f"GPU-{SECOND.uuid}", SECOND),
        ("1", "GPU-1,GPU-aaaa1", FIRST),
        ("auto", "", INTEGRATED),
    ],
)
def test_requests(request_, visible, expected):
    assert choose(request_, SERVER, visible) is expected


def test_equal_gpus_fall_to_the_lowest_bus_address():
    assert choose("auto", [replace(SECOND, memory_bytes=80 * GIB + 4096), FIRST]) is FIRST


@pytest.mark.parametrize("visible", ["0,7,1", "0,-1,1", "0,GPU-aaaa,1", "0,,1", "0,0,1"])
def test_the_visible_list_ends_at_its_first_invalid_entry(visible):
    listed = chooser([FIRST, SECOND], visible).candidates()
    assert [each.selector for each in listed] == ["0", None]


@pytest.mark.parametrize("request_", ["1", SECOND.uuid])
def test_a_hidden_gpu_cannot_be_named(request_):
    with pytest.raises(DeviceError, match="second: hidden by CUDA_VISIBLE_DEVICES='0'"):
        choose(request_, [FIRST, SECOND, PINNED], "0")


@pytest.mark.parametrize("visible", ["", "-1", "NoDevFiles"])
@pytest.mark.parametrize("found", [[FIRST, PINNED], [PINNED]])
def test_hiding_every_gpu_asks_for_the_cpu_driver(found, visible):
    assert choose("auto", found, visible, vendors=["NVIDIA"]) is PINNED


@pytest.mark.parametrize("visible", ["4", "GPU-ffff", "MIG-aaaa1111"])
def test_a_visible_list_that_fits_no_gpu_is_no_reason_for_the_cpu(visible):
    with pytest.raises(DeviceError, match="hidden by CUDA_VISIBLE_DEVICES"):
        choose("auto", [FIRST, PINNED], visible)


@pytest.mark.parametrize("request_", ["auto", "cpu", "0", "6d657361"])
@pytest.mark.parametrize("visible", [None, "0"])
def test_without_a_gpu_the_pinned_cpu_driver_serves(request_, visible):
    assert choose(request_, [SYSTEM, PINNED], visible) is PINNED


@pytest.mark.parametrize(("request_", "message"), [("gpu", "has no GPU"), ("1", "--device cpu")])
def test_the_cpu_driver_does_not_stand_in_for_a_gpu(request_, message):
    with pytest.raises(DeviceError, match=message):
        choose(request_, [PINNED])


@pytest.mark.parametrize(
    ("vendor", "remedy"), [("NVIDIA", "NVIDIA_DRIVER_CAPABILITIES"), ("AMD", "mesa-vulkan-drivers")]
)
def test_an_unreachable_gpu_fails_with_the_remedy(vendor, remedy):
    with pytest.raises(DeviceError, match=f"(?s){vendor} GPU that Vulkan cannot reach.*{remedy}"):
        choose("auto", [PINNED], vendors=[vendor])
    assert choose("cpu", [PINNED], vendors=[vendor]) is PINNED


def test_a_gpu_that_lacks_a_feature_is_passed_over_or_refused():
    old = replace(LARGE, lacks=("shaderInt64",))
    assert choose("auto", [old, FIRST]) is FIRST
    assert choose("auto", [LARGE, old]) is LARGE  # the same card through two drivers
    with pytest.raises(DeviceError, match="large: lacks shaderInt64"):
        choose("auto", [old, PINNED])


@pytest.mark.parametrize("request_", ["", "cuda", "-1", "1.0", "GPU-", "٣"])
def test_a_malformed_request_is_bad_input(request_):
    with pytest.raises(InputError, match="none of auto, gpu, cpu"):
        parse_request(request_)


def test_an_ambiguous_uuid_is_bad_input():
    with pytest.raises(InputError, match="several GPUs"):
        choose("GPU-aaaa", SERVER)


@pytest.mark.parametrize(
    ("found", "facts", "expected"),
    [
        ([PINNED], {}, "No GPU found. Using the CPU driver"),
        ([FIRST, PINNED], {"visible": ""}, "CUDA_VISIBLE_DEVICES hides every GPU. Using the CPU"),
        ([FIRST], {}, f"Using first (driver 580.1, UUID {FIRST.uuid})"),
        ([INTEGRATED], {"vendors": ["NVIDIA"]}, "NVIDIA GPU that Vulkan cannot reach"),
    ],
)
def test_the_choice_is_announced(caplog, found, facts, expected):
    choice = chooser(found, **facts)
    with caplog.at_level(logging.INFO, "offline_render"):
        discovery.announce(choice.choose("auto"), "auto", choice)
    assert expected in caplog.text


@pytest.mark.parametrize(("found", "fetched"), [([FIRST], False), ([SYSTEM], True)])
def test_the_cpu_driver_is_fetched_only_without_a_gpu(gpu, monkeypatch, found, fetched):
    asked = []
    monkeypatch.setattr(runtime, "prepare", lambda cpu_driver, validation: asked.append(cpu_driver))
    monkeypatch.setattr(discovery, "_chooser", lambda _: chooser(found))
    instance, _ = discovery.discover("auto")
    instance.close()
    assert any(asked) == fetched


def test_gpus_are_found_by_their_device_nodes(tmp_path, monkeypatch):
    def write(path, content=""):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(content)

    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1")
    write("dev/nvidiactl")
    write("sys/class/drm/renderD128/device/vendor", "0x1002\n")  # not passed to the container
    write("dev/dri/renderD129")
    write("sys/class/drm/renderD129/device/vendor", "0x1af4\n")  # a virtual display
    assert inspect_machine(tmp_path) == Machine(frozenset(), "1")
    write("dev/nvidia3")
    write("dev/dri/renderD128")
    assert inspect_machine(tmp_path).gpu_vendors == {"NVIDIA", "AMD"}


def test_the_devices_command_gives_a_reason_for_each_unusable_device(monkeypatch, capsys):
    monkeypatch.setattr(runtime, "cpu_driver_version", lambda: "26.2.3")
    described = chooser([FIRST, SECOND, SYSTEM, PINNED], "1", vendors=["AMD"])
    monkeypatch.setattr(devices, "survey", lambda: described)
    assert main(["devices"]) == 0
    output = capsys.readouterr().out
    assert f"0    second\n     580.1, 80 GiB, UUID {SECOND.uuid}\n-    first" in output
    assert "Not usable: hidden by CUDA_VISIBLE_DEVICES='1'" in output
    assert "Not usable: another CPU driver is preferred" in output
    assert "AMD GPU that Vulkan cannot reach" in output
    assert output.endswith("--device auto picks 0.\n")


def test_the_devices_command_lists_the_real_cpu_driver(gpu, capsys):
    assert main(["devices"]) == 0
    assert f"cpu  {gpu.info.name}\n" in capsys.readouterr().out
