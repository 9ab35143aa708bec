"""Fixtures that all tests share."""

import signal
from pathlib import Path

import pytest

from offline_render import Renderer
from offline_render.gpu import Gpu

# A shell's background job ignores SIGINT, and so would the processes that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def open_gpu():
    """Opens a validated CPU device, on which "tests/NAME" is tests/shaders/NAME.comp."""
    return lambda: Gpu("cpu", roots={"tests": Path(__file__).parent / "shaders"}, validate=True)


@pytest.fixture(scope="session")
def gpu(open_gpu):
    with open_gpu() as device:
        yield device


@pytest.fixture(scope="session")
def open_renderer():
    """Opens a Renderer of a scene on a validated CPU device."""

    def validated(scene, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("OFFLINE_RENDER_VALIDATE", "1")
            return Renderer(scene, "cpu", **options)

    return validated
