"""Download, verify and unpack parts of the runtime.

A part is assembled in a work folder and renamed into place, so one that exists is complete. A lock,
which the kernel releases however its holder ends, lets one process at a time do that. Archives
stay until the installation succeeds, so an interrupted one does not fetch them again.
"""

import fcntl
import hashlib
import json
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rattler.exceptions import ExtractError
from rattler.package_streaming import extract

from offline_render.errors import DeviceError
from offline_render.gpu.runtime.bundle import bundle
from offline_render.gpu.runtime.parts import CHANNEL, SUBDIR, Package, Part, home

_log = logging.getLogger(__name__)

_DOWNLOAD_SCRIPT = Path(__file__).with_name("download.py")


def install(parts: Sequence[Part]) -> None:
    """Install those of `parts` that are missing."""
    root = home() / "runtime"
    downloads = root / "downloads"
    try:
        with _locked(root) as lock:
            missing = [part for part in parts if not part.folder.is_dir()]
            if missing:
                _download(missing, downloads, lock)
                for part in missing:
                    _assemble(part, downloads)
                shutil.rmtree(downloads)
    except (OSError, ExtractError) as error:
        raise DeviceError(
            f"Cannot install the runtime in {root}: {error}\n"
            "Set OFFLINE_RENDER_HOME to a writable folder with 1 GB free."
        ) from error


@contextmanager
def _locked(folder: Path) -> Iterator[int]:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            _log.info("Waiting for another process that is installing into %s", folder)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock.fileno()


def _download(parts: Sequence[Part], folder: Path, lock: int) -> None:
    folder.mkdir(exist_ok=True)
    packages = {package for part in parts for package in part.packages}
    missing = [package for package in packages if not _is_intact(package, folder)]
    channel = os.environ.get("OFFLINE_RENDER_CHANNEL") or CHANNEL
    _log.info(
        "Downloading %s: %.1f MB from %s into %s",
        ", ".join(f"{part.title} ({part.package_names[0]} {part.version})" for part in parts),
        sum(package.size for package in missing) / 1e6,
        CHANNEL if channel == CHANNEL else "OFFLINE_RENDER_CHANNEL",  # a URL may hold a token
        home(),
    )
    archives = [f"{SUBDIR}/{package.file_name}" for package in missing]
    process = subprocess.run(
        [sys.executable, "-P", _DOWNLOAD_SCRIPT, channel, folder, *archives],
        pass_fds=[lock],  # should it outlive us, the next installation waits for it
        stderr=subprocess.PIPE,
        text=True,
        check=False,
    )
    if process.returncode != 0:
        raise DeviceError(
            f"Cannot download the runtime. {process.stderr.strip()}\n"
            "Without a network, run `offline-render setup` on a connected machine and copy its "
            f"folder to {home()}. OFFLINE_RENDER_CHANNEL can name an HTTP mirror of {CHANNEL}."
        )
    for package in missing:
        if not _is_intact(package, folder):
            raise DeviceError(
                f"The download of {package.file_name} does not have its pinned SHA-256.\n"
                "Nothing was installed. Try again; if this persists, a proxy or mirror alters it."
            )


def _is_intact(package: Package, folder: Path) -> bool:
    archive = folder / package.file_name
    if not archive.is_file():
        return False
    with archive.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == package.sha256


def _assemble(part: Part, downloads: Path) -> None:
    work = downloads / "work"
    prefix, result = work / "prefix", work / "result"
    shutil.rmtree(work, ignore_errors=True)
    for package in part.packages:
        extract(downloads / package.file_name, prefix)
    bundle(prefix, part.binaries, result, isolate=part.manifest is not None)
    if part.manifest:
        _write_manifest(prefix / part.manifest, result / part.manifest, result / part.binaries[0])
    result.rename(part.folder)


def _write_manifest(source: Path, target: Path, library: Path) -> None:
    """Copy a manifest, naming its library by a relative path so that the folder can move."""
    manifest = json.loads(source.read_bytes())
    entry = manifest["ICD" if "ICD" in manifest else "layer"]
    entry["library_path"] = os.path.relpath(library, target.parent)
    target.parent.mkdir(parents=True)
    target.write_text(json.dumps(manifest, indent=1), encoding="utf-8")
