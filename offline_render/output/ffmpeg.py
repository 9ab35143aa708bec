"""Runs ffmpeg on a stream of raw frames, and turns its failures into errors with its reason."""

import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from offline_render.errors import OutputError
from offline_render.output.workers import in_background

QUIET = ("-hide_banner", "-nostats", "-loglevel", "error")
REASON_LINES = 6  # the cause comes first; what follows is each stage giving up in turn
REMEDY = "Reinstall imageio-ffmpeg, or set IMAGEIO_FFMPEG_EXE to an ffmpeg that has libx264."


@contextmanager
def feeding_ffmpeg(
    arguments: Sequence[str], *, making: Path, frame_bytes: int
) -> Iterator[Callable[[memoryview], None]]:
    """Give a function that queues bytes for ffmpeg's input. `making` names the file in errors.

    The end of the block waits for ffmpeg to succeed, and an exception kills it.
    """
    # A file, where a pipe that nobody reads would fill up and stall ffmpeg.
    with tempfile.TemporaryFile() as log, _start(arguments, log) as process:
        pipe = process.stdin
        assert pipe is not None

        def send(data: memoryview) -> None:
            try:
                while data:
                    data = data[pipe.write(data) :]
            except BrokenPipeError:
                raise _failure(process, log, making) from None

        with in_background(send, threads=1, item_bytes=frame_bytes, interrupt=process.kill) as put:
            yield put
        try:
            pipe.close()
            if process.wait() != 0:
                raise _failure(process, log, making)
        finally:
            process.kill()


def _start(arguments: Sequence[str], log: IO[bytes]) -> subprocess.Popen[bytes]:
    import imageio_ffmpeg

    try:
        return subprocess.Popen(
            [imageio_ffmpeg.get_ffmpeg_exe(), *QUIET, *arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Ctrl-C is ours to handle; ffmpeg would finish a short video
        )
    except (OSError, RuntimeError) as error:
        raise OutputError(f"Cannot start ffmpeg: {error}\n{REMEDY}") from error


def _failure(process: subprocess.Popen[bytes], log: IO[bytes], making: Path) -> OutputError:
    status = process.wait()
    if status < 0:
        ending = f"was ended by signal {-status} ({signal.strsignal(-status)})"
    elif status > 0:
        ending = f"failed with exit code {status}"
    else:
        ending = "stopped before the last frame"
    log.seek(0)
    said = log.read().decode(errors="replace").splitlines()[:REASON_LINES]
    return OutputError("\n  ".join([f"Cannot write {making}: ffmpeg {ending}.", *said]))
