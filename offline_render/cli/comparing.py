"""The options and the exit code that `diff` and `test` share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from offline_render.compare.tolerance import PROFILES, Tolerance

DIFFERENT = 1

_Command = TypeVar("_Command", bound=Callable[..., Any])


def comparison_options(command: _Command) -> _Command:
    """Add --json, --overwrite, --profile, and an option for each limit of a tolerance."""
    limits = [
        click.option(f"--{name.replace('_', '-')}", type=field.annotation, help=field.description)
        for name, field in Tolerance.model_fields.items()
    ]
    options = [
        click.option("--profile", type=click.Choice(list(PROFILES)), help="A set of limits."),
        *limits,
        click.option("--overwrite", is_flag=True, help="Replace files that no comparison wrote."),
        click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON line."),
    ]
    for option in reversed(options):
        command = option(command)
    return command
