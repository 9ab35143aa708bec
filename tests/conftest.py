"""Fixtures that all tests share."""

from pathlib import Path

import pytest

from offline_render.gpu import Gpu


@pytest.fixture(scope="session")
def open_gpu():
    """Opens a validated CPU device, on which "tests/NAME" is tests/shaders/NAME.comp."""
    return lambda: Gpu("cpu", roots={"tests": Path(__file__).parent / "shaders"}, validate=True)


@pytest.fixture(scope="session")
def gpu(open_gpu):
    with open_gpu() as device:
        yield device
