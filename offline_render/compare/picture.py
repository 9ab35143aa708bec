"""Shows where two pictures differ."""

import numpy as np
from numpy.typing import NDArray

_NO_DIFFERENCE = 128
_GAIN = 16


def amplified_difference(
    actual: NDArray[np.uint8], expected: NDArray[np.uint8]
) -> NDArray[np.uint8]:
    """Grey where two pictures of one size agree, lighter where `actual` is, darker where not."""
    error = np.subtract(actual, expected, dtype=np.int16)
    return np.asarray((_NO_DIFFERENCE + _GAIN * error).clip(0, 255), np.uint8)
