"""Batches on Dask `distributed`, which places the chunks and redoes those of lost workers."""

from collections.abc import Sequence

from offline_render.batch.cluster.dispatch import Dispatch
from offline_render.batch.cluster.launch import connected, local_cluster, serve
from offline_render.batch.cluster.vetting import vetted
from offline_render.batch.ledger import Ledger, Outcome

__all__ = ["run_on_cluster", "serve"]


def run_on_cluster(
    work: Sequence[Outcome],
    ledger: Ledger,
    where: str | Sequence[str],
    chunk_frames: int | None,
    wait_s: float,
) -> None:
    """Run these jobs at a scheduler's address, or on a new local cluster of some devices."""
    cluster = connected(where) if isinstance(where, str) else local_cluster(where)
    with cluster as client, vetted(client, ledger, wait_s) as crew:
        Dispatch(client, crew, ledger, chunk_frames).run(work)
