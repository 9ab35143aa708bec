"""Lets `[weather]` stand in for the defaults of other tables.

What it gives stays out of `model_fields_set`, so a copy of the scene can still tell it from the
scene's own keys.
"""

from typing import Any, TypeVar

from offline_render.scene.curves import ScalarCurve
from offline_render.scene.sections.clouds import MAX_CLOUD_LAYERS, Clouds
from offline_render.scene.sections.fog import Fog
from offline_render.scene.sections.weather import GIVEN_KEYS, Weather
from offline_render.scene.values import Section

_S = TypeVar("_S", bound=Section)

_TABLES = dict.fromkeys(name.partition(".")[0] for name in GIVEN_KEYS)
_DECK = {"kind": "stratus", "base": 2600}


def weathered(scene: Any, weather: Weather) -> dict[str, object]:
    """The tables of a scene that the weather changes. One that is switched off stays off."""

    def is_needed(table: str, amount: str) -> bool:
        return table not in scene.model_fields_set and weather.curve(amount).highest > 0

    fog = Fog() if is_needed("fog", "fog.density") else scene.fog
    clouds = [Clouds()] if is_needed("clouds", "clouds.coverage") else list(scene.clouds)
    cumulus = (index for index, layer in enumerate(clouds) if layer.kind == "cumulus")
    if (first := next(cumulus, None)) is not None:
        clouds[first] = _filled(clouds[first], "clouds", weather)
    is_open = not any("coverage" in layer.model_fields_set for layer in clouds)
    if is_open and 0 < len(clouds) < MAX_CLOUD_LAYERS and weather.curve("deck").highest > 0:
        clouds.append(
            _defaulting(Clouds.model_validate(_DECK), set(), coverage=weather.curve("deck"))
        )
    return {
        "film": _filled(scene.film, "film", weather),
        "wind": _filled(scene.wind, "wind", weather),
        "sky": _filled(scene.sky, "sky", weather),
        "fog": fog and _filled(fog, "fog", weather),
        "clouds": tuple(clouds),
    }


def own_values(scene: Any) -> dict[str, Any]:
    """A scene as the tables of a file, less the keys that it leaves to any weather."""
    data: dict[str, Any] = scene.model_dump(mode="json")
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
    if "clouds" in data and scene.clouds and _is_deck(scene.clouds[-1]):
        own = data["clouds"][:-1]
        data["clouds"] = own if len(own) > 1 else own[0]
    return data


def _is_deck(layer: Clouds) -> bool:
    return layer.kind == _DECK["kind"] and not layer.model_fields_set


def _left_open(section: Section, table: str) -> set[str]:
    names = {name.removeprefix(f"{table}.") for name in GIVEN_KEYS if name.startswith(f"{table}.")}
    return names - section.model_fields_set


def _filled(section: _S, table: str, weather: Weather) -> _S:
    given = {name: weather.curve(f"{table}.{name}") for name in _left_open(section, table)}
    return _defaulting(section, set(section.model_fields_set), **given)


def _defaulting(section: _S, own: set[str], **given: ScalarCurve) -> _S:
    """A copy with other values, in which only the keys in `own` count as set."""
    values = {name: getattr(section, name) for name in type(section).model_fields}
    return type(section).model_construct(own, **values | given)
