"""Small files by which workers tell that they see the same output folders as the client."""

from collections.abc import Sequence
from pathlib import Path

from offline_render.batch.ledger import Outcome
from offline_render.output.fingerprint import digest


def name_of(outcomes: Sequence[Outcome]) -> str:
    """The same for a rerun, which so finds what a killed client has left."""
    return f"offline-render-{digest([each.job.outputs for each in outcomes])}"


def probes_of(outcomes: Sequence[Outcome]) -> list[Path]:
    """One in each output folder, of which one stands for all that lie side by side."""
    orders = (outcome.order for outcome in outcomes)
    files = (file for order in orders for file in (*order.outputs, order.cameras) if file)
    name = f".{name_of(outcomes)}.probe"
    return list({file.parent.parent: file.parent / name for file in files}.values())
