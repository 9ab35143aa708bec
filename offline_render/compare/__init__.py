"""Decides whether two renders show the same picture."""

from offline_render.compare.images import Comparison, compare
from offline_render.compare.picture import amplified_difference
from offline_render.compare.tolerance import DEFAULT, EXACT, Tolerance

__all__ = ["DEFAULT", "EXACT", "Comparison", "Tolerance", "amplified_difference", "compare"]
