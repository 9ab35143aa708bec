"""Values given by dotted key, such as `--set fog.density=0.01`."""

import copy
import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, TypeAlias

import tomli
from pydantic import BeforeValidator

from offline_render.errors import InputError

_DOTTED_KEY = re.compile(r"[\w-]+(\.[\w-]+|\[\d+\])*")


def parse_override(text: str) -> tuple[str, Any]:
    """Split KEY=VALUE. The value is TOML, except that a string needs no quotes."""
    name, _, value = (part.strip() for part in text.partition("="))
    if not value or not _DOTTED_KEY.fullmatch(name):
        raise InputError(f"--set {text}: expected KEY=VALUE, such as fog.density=0.01")
    try:
        (parsed,) = tomli.loads(f"value = {value}").values()
    except (ValueError, RecursionError):
        if value[0] in "[{\"'":
            raise InputError(
                f"--set {name}: {value} is not a TOML value. Quote the whole option for the "
                "shell, as in --set 'camera.position=[0, -60, 1.5]'"
            ) from None
        return name, value
    return name, parsed


def split_key(name: str) -> list[str]:
    """The steps of a dotted key: "a.b[0].c" and "a.b.0.c" are the same."""
    return name.replace("[", ".").replace("]", "").split(".")


def overridden(data: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of `data` with `values` put in, in order. None removes a key."""
    result = copy.deepcopy(dict(data))
    for name, value in values.items():
        *parents, last = split_key(name)
        node: Any = result
        for step in parents:
            slot = _slot(node, step, name)
            if isinstance(node, dict) and (node.get(slot) is None or node[slot] is False):
                node[slot] = {}
            node = node[slot]
        slot = _slot(node, last, name)
        node[slot] = copy.deepcopy(value)
        if value is None:
            del node[slot]
    return result


def _slot(node: object, step: str, name: str) -> str | int:
    """What `node` is to be indexed with for one step of the key `name`."""
    if isinstance(node, dict) and not step.isdecimal():
        return step
    if isinstance(node, list) and step.isdecimal() and int(step) < len(node):
        return int(step)
    if isinstance(node, list):
        raise InputError(f"cannot set {name}: the items of that list are 0 to {len(node) - 1}")
    raise InputError(f"cannot set {name}: the scene has no part {step} there. Set the whole value")


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `fog.density = 1` as a table, which must change that key and keep the others."""
    for name, value in table.items():
        if isinstance(value, dict) and value:
            yield from _dotted(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _read_changes(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("must be a table, such as { fog.density = 0.01 }")
    return dict(_dotted(value))


Changes: TypeAlias = Annotated[dict[str, Any], BeforeValidator(_read_changes)]
"""In a TOML file: a table of a scene's keys, which is read as values by dotted key."""
