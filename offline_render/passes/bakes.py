"""The disk cache of arrays that are slow to compute and depend on little."""

import hashlib
import logging
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from offline_render.gpu.runtime import home
from offline_render.gpu.shaders import spirv

log = logging.getLogger(__name__)


def cached(
    name: str, kernels: Iterable[str], inputs: object, bake: Callable[[], NDArray[Any]]
) -> NDArray[Any]:
    """Return `bake()`, from disk if these `kernels` have made it from these `inputs` before."""
    digest = hashlib.sha256(repr(inputs).encode())
    for kernel in kernels:
        digest.update(spirv(kernel))
    path = home() / "bakes" / f"{name}-{digest.hexdigest()[:24]}.npy"
    try:
        return np.asarray(np.load(path))
    except (OSError, ValueError, EOFError):
        array = bake()
    try:
        _publish(array, path)
    except OSError as error:
        log.info("The %s bake is not cached: %s", name, error)
    return array


def _publish(array: NDArray[Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        partial = Path(folder, path.name)
        np.save(partial, array)
        partial.replace(path)
