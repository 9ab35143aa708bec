"""Compares two pictures: what can never pass, then each layer against the tolerance, then FLIP."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from offline_render.compare.levels import COLOR, color_levels, error_levels, layers_of, opacity
from offline_render.compare.limits import Errors, LayerDifference
from offline_render.compare.tolerance import DEFAULT, FULL_SCALE, Tolerance
from offline_render.output.picture import ALPHA, RGB, Picture


@dataclass(frozen=True)
class Comparison:
    """The verdict on two pictures: a sentence for each thing wrong, and the errors by layer.

    `layers` is empty where nothing could be measured, and `flip` None where it was not computed.
    """

    reasons: tuple[str, ...] = ()
    layers: Mapping[str, Errors] = field(default_factory=dict)
    flip: float | None = None

    @property
    def alike(self) -> bool:
        """Whether the pictures are within the tolerance."""
        return not self.reasons

    @property
    def errors(self) -> Errors | None:
        """Each measure at its worst over the layers."""
        return worst_of(self.layers.values()) if self.layers else None

    def __bool__(self) -> bool:
        return self.alike


IDENTICAL = Comparison(layers={COLOR: Errors()}, flip=0.0)


def worst_of(errors: Iterable[Errors]) -> Errors:
    """Each measure at its worst."""
    listed = list(errors)
    return Errors(
        **{
            name: (min if name == "psnr" else max)(getattr(each, name) for each in listed)
            for name in (measure.name for measure in fields(Errors))
        }
    )


def compare(
    actual: Picture | NDArray[Any],
    expected: Picture | NDArray[Any],
    tolerance: Tolerance = DEFAULT,
    *,
    flip: bool = False,
) -> Comparison:
    """Compare two pictures or arrays. FLIP is slow: it needs `flip`, or a limit that it decides."""
    actual, expected = (
        each if isinstance(each, Picture) else Picture.from_array(each)
        for each in (actual, expected)
    )
    if faults := (*_non_numbers(actual, "actual"), *_non_numbers(expected, "expected")):
        return Comparison(faults)
    if actual.size != expected.size:
        return Comparison(("the size is {}x{}, not {}x{}".format(*actual.size, *expected.size),))

    reasons = list(_changed_channels(actual, expected))
    layers = {}
    for layer, errors in layer_errors(actual, expected):
        difference = LayerDifference(errors, tolerance)
        layers[layer] = difference.errors
        prefix = "" if layer == COLOR else f"{layer}: "
        reasons += [prefix + breach for breach in difference.breaches(is_color=layer == COLOR)]

    score = None
    if COLOR in layers and not layers[COLOR].max_error:
        score = 0.0
    elif flip or (tolerance.max_flip < 1 and not reasons):
        score = mean_flip(actual, expected)
    if score is not None and score > tolerance.max_flip:
        reasons.append(f"the mean FLIP error is {score:.4f}; max_flip is {tolerance.max_flip:g}")
    return Comparison(tuple(reasons), layers, score)


def layer_errors(
    actual: Picture, expected: Picture
) -> Iterator[tuple[str, dict[str, NDArray[Any]]]]:
    """Each layer that two pictures of one size share, with the signed error of its channels."""
    ours, theirs = actual.channels, expected.channels
    for layer, names in layers_of(ours.keys() & theirs.keys()).items():
        yield layer, {name: error_levels(name, ours[name], theirs[name]) for name in names}


def mean_flip(actual: Picture, expected: Picture) -> float | None:
    """LDR-FLIP (Andersson et al. 2020) at its default 67 pixels a degree; None without colour."""
    import flip_evaluator

    if not all(name in each.channels for each in (actual, expected) for name in RGB):
        return None
    reference, test = (
        np.dstack([color_levels(each.channels[name]) / FULL_SCALE for name in RGB]).clip(0, 1)
        for each in (expected, actual)
    )
    return float(flip_evaluator.evaluate(reference, test, "LDR", applyMagma=False)[1])


def _non_numbers(picture: Picture, side: str) -> Iterator[str]:
    """The depth of the sky is infinite, but no colour is."""
    for name, channel in picture.channels.items():
        if channel.dtype.kind == "f":
            bad = ~np.isfinite(channel) if name in (*RGB, ALPHA) else np.isnan(channel)
            if count := np.count_nonzero(bad):
                y, x = np.unravel_index(bad.argmax(), bad.shape)
                yield (
                    f"{name} of the {side} picture is NaN or infinite in {count} of its pixels, "
                    f"first at ({x}, {y})"
                )


def _changed_channels(actual: Picture, expected: Picture) -> Iterator[str]:
    ours, theirs = (each.channels.keys() - {ALPHA} for each in (actual, expected))
    if theirs - ours:
        yield f"channels are missing: {', '.join(sorted(theirs - ours))}"
    if ours - theirs:
        yield f"there are extra channels: {', '.join(sorted(ours - theirs))}"
    if count := np.count_nonzero(opacity(actual) != opacity(expected)):
        yield f"alpha has changed in {count} of the pixels"
