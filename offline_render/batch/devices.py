"""The devices that one `--device` value names, and the library that drives several."""

from collections.abc import Iterator
from contextlib import contextmanager

from offline_render.errors import InputError
from offline_render.gpu.choice import parse_request
from offline_render.gpu.discovery import survey


def devices_of(text: str) -> list[str]:
    """Those of a list such as "0,2"; or for "all", every usable GPU, or else what "auto" picks."""
    if text.strip().lower() != "all":
        return [parse_request(item) for item in text.split(",")]
    usable = (each for each in survey().candidates() if each.selector and not each.problem)
    return [str(each.selector) for each in usable if each.info.kind == "gpu"] or ["auto"]


@contextmanager
def cluster_extra() -> Iterator[None]:
    """Around an import of `batch.cluster`: name the remedy if Dask is not installed."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"Several devices or machines need Dask, and there is no module {error.name}.\n"
            "Install it with: pip install 'offline-render[cluster]'"
        ) from None
