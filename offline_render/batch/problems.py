"""Gathers what is wrong with the jobs of a batch, so that one run reports it all."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from offline_render.errors import InputError

MOST_SHOWN = 12


class Problems:
    """Leaving its block raises one error for all. A problem that many jobs share is told once."""

    def __init__(self) -> None:
        self._jobs_by_message: dict[str, list[str | None]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None and self._jobs_by_message:
            found = [_describe(*each) for each in self._jobs_by_message.items()]
            rest = [f"... and {len(found) - MOST_SHOWN} more."] if len(found) > MOST_SHOWN else []
            raise InputError("\n".join(["Nothing was rendered.", *found[:MOST_SHOWN], *rest]))

    @contextmanager
    def of(self, job: str | None) -> Iterator[None]:
        """Note bad input in the block, under the name of a job if it has one, and carry on."""
        try:
            yield
        except InputError as error:
            self._jobs_by_message.setdefault(str(error), []).append(job)


def _describe(message: str, jobs: list[str | None]) -> str:
    if jobs[0] is None:
        return message
    others = f" (and {len(jobs) - 1} more)" if len(jobs) > 1 else ""
    return "\n  ".join([f"{jobs[0]}{others}:", *message.splitlines()])
