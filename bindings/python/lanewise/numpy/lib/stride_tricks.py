"""Views whose elements overlap."""

from __future__ import annotations

import lanewise as lw
from lanewise import Array

from .._arguments import ArrayLike, Axes, Ints, operand, refuse


def sliding_window_view(
    x: ArrayLike,
    window_shape: Ints,
    axis: Axes = None,
    *,
    subok: bool = False,
    writeable: bool = False,
) -> Array:
    """As NumPy's, on a device."""
    refuse("sliding_window_view", writeable=writeable)
    return lw.sliding_window_view(operand(x), window_shape, axis)
