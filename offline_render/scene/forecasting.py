"""Lets `[weather]` stand in for the defaults of other tables.

What it gives stays out of `model_fields_set`, so a copy of the scene can still tell it from the
scene's own keys.
"""

from typing import Any, TypeVar

from offline_render.scene.sections.clouds import Clouds
from offline_render.scene.sections.fog import Fog
from offline_render.scene.sections.weather import GIVEN_KEYS, Weather
from offline_render.scene.values import Section

_S = TypeVar("_S", bound=Section)

_TABLES = dict.fromkeys(name.partition(".")[0] for name in GIVEN_KEYS)


def weathered(scene: Any, weather: Weather) -> dict[str, object]:
    """The tables of a scene that the weather changes. One that is switched off stays off."""

    def is_needed(table: str, amount: str) -> bool:
        return table not in scene.model_fields_set and weather.curve(amount).highest > 0

    fog = Fog() if is_needed("fog", "fog.density") else scene.fog
    clouds = [Clouds()] if is_needed("clouds", "clouds.coverage") else list(scene.clouds)
    cumulus = (index for index, layer in enumerate(clouds) if layer.kind == "cumulus")
    if (first := next(cumulus, None)) is not None:
        clouds[first] = _filled(clouds[first], "clouds", weather)
    return {
        "wind": _filled(scene.wind, "wind", weather),
        "sky": _filled(scene.sky, "sky", weather),
        "fog": fog and _filled(fog, "fog", weather),
        "clouds": tuple(clouds),
    }


def own_values(scene: Section) -> dict[str, Any]:
    """A scene as the tables of a file, less the keys that it leaves to any weather."""
    data = scene.model_dump(mode="json")
    for table in _TABLES:
        value, dumped = getattr(scene, table), data[table]
        if table not in scene.model_fields_set:
            del data[table]
        elif dumped is not None:
            sections = value if isinstance(value, tuple) else [value]
            tables = dumped if isinstance(dumped, list) else [dumped]
            for section, keys in zip(sections, tables, strict=True):
                for name in _left_open(section, table):
                    del keys[name]
    return data


def _left_open(section: Section, table: str) -> set[str]:
    names = {name.removeprefix(f"{table}.") for name in GIVEN_KEYS if name.startswith(f"{table}.")}
    return names - section.model_fields_set


def _filled(section: _S, table: str, weather: Weather) -> _S:
    values = {name: getattr(section, name) for name in type(section).model_fields}
    values |= {name: weather.curve(f"{table}.{name}") for name in _left_open(section, table)}
    return type(section).model_construct(set(section.model_fields_set), **values)
