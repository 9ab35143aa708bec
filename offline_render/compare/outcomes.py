"""The results of many comparisons, ranked, in memory that does not grow with the pictures."""

import bisect
import math
import threading
from dataclasses import dataclass, replace
from typing import Literal

from offline_render.compare.images import Comparison, mean_flip, worst_of
from offline_render.compare.limits import Errors
from offline_render.output.picture import Picture

KEPT_SAMPLES = 120_000_000
"""What the pictures of the worst outcomes may hold in all: nine pairs of 1080p frames."""


@dataclass(frozen=True)
class Outcome:
    """One named comparison. `notes` may explain a failure; `error` means that none was made."""

    name: str
    comparison: Comparison
    actual: Picture | None = None
    expected: Picture | None = None
    notes: tuple[str, ...] = ()
    updated: bool = False
    error: bool = False
    seconds: float = 0.0

    @property
    def status(self) -> Literal["passed", "failed", "updated", "error"]:
        """The outcome in a word."""
        if self.error:
            return "error"
        if self.updated:
            return "updated"
        return "passed" if self.comparison.alike else "failed"

    @property
    def failed(self) -> bool:
        """Whether it fails the run."""
        return self.status in ("failed", "error")

    @property
    def explanation(self) -> tuple[str, ...]:
        """What is wrong, and what may have caused it."""
        return () if self.comparison.alike else self.comparison.reasons + self.notes

    def without_pictures(self) -> "Outcome":
        """The same, small enough to keep."""
        return replace(self, actual=None, expected=None)

    def with_flip(self) -> "Outcome":
        """The same with its FLIP error, if that can be computed."""
        found = self.comparison
        if found.flip is not None or not (found.layers and self.actual and self.expected):
            return self
        return replace(self, comparison=replace(found, flip=mean_flip(self.actual, self.expected)))


class Ranking:
    """Counts outcomes, and keeps the `most` worst. Any thread may add to it."""

    def __init__(self, most: float = math.inf, samples: int = KEPT_SAMPLES) -> None:
        self.worst: list[Outcome] = []
        self.count = 0
        self.failures: list[str] = []
        self.errors: Errors | None = None
        self._flip = 0.0
        self._most = most
        self._samples = samples
        self._lock = threading.Lock()

    def add(self, outcome: Outcome) -> None:
        """Rank an outcome. Only the worst keep their pictures, and the very worst always does."""
        with self._lock:
            self.count += 1
            if outcome.failed:
                self.failures.append(outcome.name)
            if measured := [each for each in (self.errors, outcome.comparison.errors) if each]:
                self.errors = worst_of(measured)
            self._flip = max(self._flip, outcome.comparison.flip or 0)
            bisect.insort(self.worst, outcome, key=_rank)
            if len(self.worst) > self._most:
                self.worst.pop()
            self._drop_pictures()

    @property
    def flip(self) -> float | None:
        """The highest FLIP error computed. The 0 of equal frames says nothing of the others."""
        return 0.0 if self.errors and not self.errors.max_error else self._flip or None

    @property
    def worst_measured(self) -> Outcome | None:
        """The worst of the outcomes that have two pictures of one size to show."""
        return next((each for each in self.worst if _is_measured(each)), None)

    def score_worst(self) -> None:
        """Compute FLIP for the worst measured outcome."""
        if outcome := self.worst_measured:
            scored = self.worst[self.worst.index(outcome)] = outcome.with_flip()
            self._flip = max(self._flip, scored.comparison.flip or 0)

    def _drop_pictures(self) -> None:
        room, needed = self._samples, self.worst_measured
        for index, outcome in enumerate(self.worst):
            pictures = filter(None, (outcome.actual, outcome.expected))
            samples = sum(each.size for picture in pictures for each in picture.channels.values())
            room -= samples
            if samples and room < 0 and outcome is not needed:
                self.worst[index] = outcome.without_pictures()


def _is_measured(outcome: Outcome) -> bool:
    return bool(outcome.comparison.layers and outcome.actual and outcome.expected)


def _rank(outcome: Outcome) -> tuple[bool, bool, float, str]:
    """Failures first: those with nothing to measure, then by PSNR."""
    errors = outcome.comparison.errors
    psnr = errors.psnr if errors else -math.inf
    return not outcome.failed, outcome.comparison.alike, psnr, outcome.name
