"""Decides whether renders still show the same pictures: image diffs and suites of goldens."""

from offline_render.compare.files import compare_files
from offline_render.compare.images import Comparison, compare
from offline_render.compare.limits import Errors
from offline_render.compare.outcomes import Outcome, Ranking
from offline_render.compare.report import write_report
from offline_render.compare.runner import run_case
from offline_render.compare.suite import Case, Suite, load_suite
from offline_render.compare.tolerance import DEFAULT, EXACT, PERCEPTUAL, Tolerance

__all__ = [
    "DEFAULT",
    "EXACT",
    "PERCEPTUAL",
    "Case",
    "Comparison",
    "Errors",
    "Outcome",
    "Ranking",
    "Suite",
    "Tolerance",
    "compare",
    "compare_files",
    "load_suite",
    "run_case",
    "write_report",
]
