"""The distinct elements of an array, in order. Each NaN is distinct. These calls wait."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from . import _core
from ._array import Array

if TYPE_CHECKING:
    from ._core import _Operand


class UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


def unique_all(x: _Operand, /) -> UniqueAll:
    """The distinct elements, where each first occurs, which of them each is, and their counts."""
    return UniqueAll(*_core._unique(x, indices=True, inverse=True, counts=True))


def unique_counts(x: _Operand, /) -> UniqueCounts:
    """The distinct elements, and how often each occurs."""
    return UniqueCounts(*_core._unique(x, counts=True))


def unique_inverse(x: _Operand, /) -> UniqueInverse:
    """The distinct elements, and which of them each element is."""
    return UniqueInverse(*_core._unique(x, inverse=True))


def unique_values(x: _Operand, /) -> Array:
    """The distinct elements, in order. Each NaN is distinct."""
    return _core._unique(x)[0]
