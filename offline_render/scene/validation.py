"""Checks data against the schema, and words everything that is wrong with it."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from offline_render.errors import InputError
from offline_render.scene.curves import Curve, Keyframe
from offline_render.scene.overrides import split_key
from offline_render.scene.values import FORMS, KEYFRAMES, TABLE, TABLES, Section

VERSION = 1
MAX_SHOWN_CHARACTERS = 60

_S = TypeVar("_S", bound=Section)

_KEYFRAME = "{ t = 0, value = ... }"
_REQUIREMENTS = {
    "bool_type": "must be true or false",
    "dict_type": "must be a keyframe, {keyframe}",
    "float_type": "must be a number",
    "greater_than": "must be more than {gt:.12g}",
    "greater_than_equal": "must be at least {ge:.12g}",
    "int_type": "must be a whole number",
    "less_than": "must be less than {lt:.12g}",
    "less_than_equal": "must be at most {le:.12g}",
    "list_type": "must be a list of keyframes, [{keyframe}, ...]",
    "literal_error": "must be {expected}",
    "too_long": "must be at most {max_length} tables",
    "model_type": "must be one table, written [name]",
}


def validate(
    model: type[_S], data: Mapping[str, Any], source: str = "scene", set_keys: Iterable[str] = ()
) -> _S:
    """Build `model`, or raise one error with a line for each problem.

    A line starts with `source`, or with "--set" if the value came from one of `set_keys`.
    """
    version = data.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"{source}: version = {version} is newer than this offline-render, which reads "
            f"version {VERSION}. Upgrade offline-render."
        )
    try:
        return model.model_validate(data)
    except ValidationError as error:
        set_paths = [split_key(name) for name in set_keys]
        lines = [_line(model, problem, source, set_paths) for problem in error.errors()]
        raise InputError("\n".join(lines)) from None


def walk(model: type[Section], prefix: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """The path of every table and key under `model`."""
    for name, field in model.model_fields.items():
        yield (*prefix, name)
        if section := find_type(field.annotation, Section):
            yield from walk(section, (*prefix, name))


def find_type(annotation: Any, base: type) -> Any:
    """The subclass of `base` within an annotation such as `Fog | None`, if there is one."""
    if isinstance(annotation, type) and issubclass(annotation, base):
        return annotation
    return next(filter(None, (find_type(part, base) for part in get_args(annotation))), None)


def _line(
    model: type[Section], problem: ErrorDetails, source: str, set_paths: list[list[str]]
) -> str:
    location = [step for step in problem["loc"] if step not in FORMS]
    name = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location)[1:]
    steps = [str(step) for step in location]
    # A whole table is the option's fault only if the option set it, or made it up.
    depth = len(steps) if problem["type"] == "extra_forbidden" else None
    was_set = any(path[:depth] == steps[: len(path)] for path in set_paths)
    return f"{'--set' if was_set else f'{source}:'} {name}: {_explain(model, problem)}"


def _explain(model: type[Section], problem: ErrorDetails) -> str:
    kind, value = problem["type"], problem["input"]
    if kind == "extra_forbidden":
        return f"unknown key. {_suggest_key(model, problem['loc'])}"
    if kind == "missing":
        return f"is missing. A keyframe is {_KEYFRAME}"
    if _has_keyframes(value) and kind != "model_type" and _is_fixed(model, problem["loc"]):
        return "cannot be animated. Give it one value"

    if isinstance(value, float) and not math.isfinite(value):
        message = "must be a finite number"
    elif kind == "value_error":
        message = str(problem["ctx"]["error"])
    elif kind in _REQUIREMENTS:
        message = (
            _REQUIREMENTS[kind]
            .format(keyframe=_KEYFRAME, **problem.get("ctx", {}))
            .replace("'", '"')
        )
    else:
        message = problem["msg"]
    if message.startswith("must be"):
        message += f", not {_show(value)}"
    if kind == "float_type" and isinstance(value, str):
        message += ". Write it like 0.5, without quotes or a unit"
    return message


def _has_keyframes(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(v, dict) and "t" in v for v in value)


def _names(location: Sequence[str | int]) -> tuple[str, ...]:
    return tuple(step for step in location if isinstance(step, str) and step not in (TABLE, TABLES))


def _is_fixed(model: Any, location: Sequence[str | int]) -> bool:
    """Whether `location` is a key that takes no keyframes."""
    for step in _names(location):
        if model is None or step not in model.model_fields:
            return False
        annotation = model.model_fields[step].annotation
        model = find_type(annotation, Section)
    return find_type(annotation, Curve) is None


def _suggest_key(model: type[Section], location: Sequence[str | int]) -> str:
    table = _names(location[:-1])
    word = str(location[-1]).strip().lower().replace("-", "_")
    paths = list(walk(model))
    known = Keyframe._fields if KEYFRAMES in table else [p[-1] for p in paths if p[:-1] == table]

    elsewhere = [".".join(path) for path in paths if path[-1] == word and KEYFRAMES not in table]
    matches = (
        get_close_matches(word, known, n=1, cutoff=0.8)
        or [name if "." in name else f"{name}, above the first table" for name in elsewhere]
        or get_close_matches(word, known, n=1)
    )
    if matches:
        return f"Did you mean {' or '.join(matches)}?"
    return f"The keys here are {', '.join(known)}"


def _show(value: object) -> str:
    """`value` much as a file spells it, cut short."""
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "a list of tables"
    text = (
        repr(value)
        if isinstance(value, float)
        else json.dumps(value, ensure_ascii=False, default=str)
    )
    return text if len(text) <= MAX_SHOWN_CHARACTERS else f"{text[:MAX_SHOWN_CHARACTERS]}..."
