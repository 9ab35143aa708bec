"""The installer, against a channel of two small packages served on loopback."""

import asyncio
import hashlib
import io
import json
import logging
import signal
import struct
import subprocess
import sys
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from offline_render.errors import DeviceError
from offline_render.gpu.runtime import parts
from offline_render.gpu.runtime.bundle import linked_libraries
from offline_render.gpu.runtime.environment import require
from offline_render.gpu.runtime.parts import Package, Part

pytestmark = pytest.mark.skipif(not parts.has_builds(), reason="no runtime for this platform")

MANIFEST = "share/vulkan/icd.d/toy.json"
TOY = Part("toy", "the toy driver", ("driver", "helper"), ("lib/libtoy.so",), MANIFEST)
DRIVER, HELPER = "driver-1.0-0.conda", "helper-1.0-0.conda"
PATIENCE_S = 60


def zstd_tar(files):
    """A tar in a zstd frame of uncompressed blocks (RFC 8878)."""
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as archive:
        for path, content in files.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    tar.seek(0)
    frame = struct.pack("<IBB", 0xFD2FB528, 0, 0x38)
    while block := tar.read(1 << 16):
        frame += (len(block) << 3).to_bytes(3, "little") + block
    return frame + (1).to_bytes(3, "little")


def conda_archive(name, files):
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as archive:
        archive.writestr("metadata.json", json.dumps({"conda_pkg_format_version": 2}))
        archive.writestr(f"info-{name}.tar.zst", zstd_tar({"info/index.json": b"{}"}))
        archive.writestr(f"pkg-{name}.tar.zst", zstd_tar(files))
    return result.getvalue()


class Channel(ThreadingHTTPServer):
    """Serves archives, lists the requests, and can stop halfway through the helper's."""

    def __init__(self, archives):
        super().__init__(("127.0.0.1", 0), Handler)
        self.archives = dict(archives)
        self.requests = []
        self.halfway = threading.Event()
        self.proceed = threading.Event()
        self.proceed.set()

    def handle_error(self, request, client_address):
        """Clients are killed on purpose."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix("/mirror/linux-64/")
        self.server.requests.append(name)
        content = self.server.archives.get(name)
        if content is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2])
        if name == HELPER:
            self.server.halfway.set()
            self.server.proceed.wait(PATIENCE_S)
        self.wfile.write(content[len(content) // 2 :])

    def log_message(self, *args):
        """Keep the test's output clean."""


@pytest.fixture(scope="module")
def archives():
    """Real libraries under a toy's name: libxcb, which links libXau."""
    require([parts.LOADER])
    lib = parts.LOADER.folder / "lib"
    driver = {
        "lib/libtoy.so": (lib / "libxcb.so.1").read_bytes(),
        MANIFEST: b'{"ICD": {"library_path": "/where/it/was/built/libtoy.so"}}',
        "include/toy.h": b"unused",
    }
    helper = {"lib/libXau.so.6": (lib / "libXau.so.6").read_bytes()}
    return {DRIVER: conda_archive("driver", driver), HELPER: conda_archive("helper", helper)}


@pytest.fixture
def channel(archives, tmp_path, monkeypatch):
    pins = {
        name: Package(name, "1.0", "0", len(content), hashlib.sha256(content).hexdigest())
        for name, content in zip(TOY.package_names, archives.values(), strict=True)
    }
    monkeypatch.setattr(parts, "pins", lambda: pins)
    monkeypatch.setenv("OFFLINE_RENDER_HOME", str(tmp_path / "a [home]"))
    with Channel(archives) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/mirror"
        monkeypatch.setenv("OFFLINE_RENDER_CHANNEL", url)
        yield server
        server.proceed.set()
        server.shutdown()


@contextmanager
def another_process_installing():
    script = f"""
import logging
from offline_render.gpu.runtime import environment, parts
from offline_render.gpu.runtime.parts import Package, Part
logging.basicConfig(level="INFO")
parts.pins = lambda: {parts.pins()!r}
environment.require([{TOY!r}])
"""
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def installed_files():
    files = (path for path in TOY.folder.rglob("*") if path.is_file())
    return {str(path.relative_to(TOY.folder)) for path in files}


COMPLETE = {"lib/libtoy.so", "lib/ownXau.so.6", MANIFEST}


def test_a_part_keeps_only_what_it_links_and_names_no_absolute_path(channel):
    require([TOY])
    assert installed_files() == COMPLETE
    assert "ownXau.so.6" in linked_libraries(TOY.folder / "lib/libtoy.so")
    manifest = json.loads((TOY.folder / MANIFEST).read_text())
    assert Path(manifest["ICD"]["library_path"]) == Path("../../../lib/libtoy.so")
    assert {path.name for path in TOY.folder.parent.iterdir()} == {TOY.folder.name, "lock"}


def test_it_says_what_it_downloads_and_does_so_once(channel, caplog):
    caplog.set_level(logging.INFO, "offline_render")
    require([TOY])
    require([TOY])
    [message] = caplog.messages
    megabytes = sum(map(len, channel.archives.values())) / 1e6
    assert f"the toy driver (driver 1.0): {megabytes:.1f} MB" in message
    assert str(parts.home()) in message
    assert sorted(channel.requests) == [DRIVER, HELPER]


def test_it_installs_from_inside_an_event_loop(channel):
    async def notebook_cell():
        require([TOY])

    asyncio.run(notebook_cell())
    assert installed_files() == COMPLETE


def test_an_altered_archive_is_refused_and_fetched_again(channel, archives):
    channel.archives[HELPER] = archives[DRIVER]
    with pytest.raises(DeviceError, match=f"{HELPER}.*SHA-256"):
        require([TOY])
    assert not TOY.folder.exists()
    channel.archives[HELPER] = archives[HELPER]
    require([TOY])
    assert installed_files() == COMPLETE


def test_a_failed_download_names_the_way_to_work_without_a_network(channel):
    del channel.archives[HELPER]
    with pytest.raises(DeviceError, match=f"(?s){HELPER}.*offline-render setup"):
        require([TOY])
    assert not TOY.folder.exists()


def test_an_unusable_home_names_the_variable(channel):
    parts.home().write_text("a file, not a folder")
    with pytest.raises(DeviceError, match="OFFLINE_RENDER_HOME"):
        require([TOY])


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_download_is_finished_by_the_next_run(channel, interruption):
    channel.proceed.clear()
    with another_process_installing() as process:
        assert channel.halfway.wait(PATIENCE_S)
        process.send_signal(interruption)
        assert process.wait(PATIENCE_S / 2) == -interruption
    assert not TOY.folder.exists()
    channel.proceed.set()
    require([TOY])
    assert installed_files() == COMPLETE


def test_an_interrupted_assembly_is_redone_without_downloading(channel, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("offline_render.gpu.runtime.installer._write_manifest", interrupt)
        with pytest.raises(KeyboardInterrupt):
            require([TOY])
    assert not TOY.folder.exists()
    require([TOY])
    assert installed_files() == COMPLETE
    assert sorted(channel.requests) == [DRIVER, HELPER]


def test_a_second_process_waits_and_uses_what_the_first_installed(channel):
    channel.proceed.clear()
    with another_process_installing() as first:
        assert channel.halfway.wait(PATIENCE_S)
        with another_process_installing() as second:
            assert "Waiting for another process" in second.stderr.readline()
            channel.proceed.set()
            assert (first.wait(PATIENCE_S), second.wait(PATIENCE_S)) == (0, 0)
    assert installed_files() == COMPLETE
    assert sorted(channel.requests) == [DRIVER, HELPER]
