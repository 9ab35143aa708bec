"""Many renders in one run: what they are, where they run, and the record of how each ended."""

from offline_render.batch.ledger import Ledger, Outcome, Progress
from offline_render.batch.orders import Order, Overrides, read_orders
from offline_render.batch.run import Batch
from offline_render.batch.sweeps import parse_sweep

__all__ = [
    "Batch",
    "Ledger",
    "Order",
    "Outcome",
    "Overrides",
    "Progress",
    "parse_sweep",
    "read_orders",
]
