"""How an array lies in memory."""

from __future__ import annotations

from dataclasses import dataclass

from lanewise import Array

from ._arguments import one_of


def is_packed(x: Array, order: str) -> bool:
    """Whether its elements follow each other in the order "C" or "F"."""
    one_of("order", order, "C", "F")
    axes = list(zip(x.shape, x.strides, strict=True))
    expected = x.dtype.itemsize
    for extent, stride in reversed(axes) if order == "C" else axes:
        if extent > 1 and stride != expected:
            return x.size == 0
        expected *= extent
    return True


@dataclass(frozen=True)
class Flags:
    c_contiguous: bool
    f_contiguous: bool
    writeable: bool
    owndata: bool = False  # An array and its views hold their memory alike.

    @property
    def contiguous(self) -> bool:
        return self.c_contiguous

    def __getitem__(self, name: str) -> bool:
        letters = {"C": "c_contiguous", "F": "f_contiguous", "W": "writeable"}
        if not hasattr(self, attribute := letters.get(name, name.lower())):
            raise KeyError(name)
        return bool(getattr(self, attribute))


def flags_of(x: Array) -> Flags:
    return Flags(is_packed(x, "C"), is_packed(x, "F"), x.writable)
