"""The inputs of `lanewise bench`, element for element as tools/bench/elements.h has them.

Each library computes them on its own device, from int64 indices and with its own operators.
"""

from collections.abc import Callable
from typing import Any

Array = Any
Cast = Callable[[Array, str], Array]

BIN_COUNT = 256
CENTRE_COUNT = 64
TOP_COUNT = 100
MEDIAN_PRODUCT = 0.1867
WORD = 0xFFFFFFFF


def scramble(counter: Array) -> Array:
    counter = ((counter ^ (counter >> 16)) * 0x7FEB352D) & WORD
    counter = ((counter ^ (counter >> 15)) * 0x846CA68B) & WORD
    return counter ^ (counter >> 16)


def uniform(counter: Array, cast: Cast, dtype: str) -> Array:
    return cast(scramble(counter) >> 8, dtype) * 2.0**-24


def run_at(index: Array, cast: Cast) -> Array:
    hundred = index // 100
    return cast(hundred + cast(index % 100 >= scramble(hundred) % 100, "int64"), "uint32")


RULES: dict[str, Callable[[Array, Cast], Array]] = {
    "x": lambda index, cast: uniform(index + 1, cast, "float32"),
    "y": lambda index, cast: uniform(index ^ WORD, cast, "float32"),
    "fine_x": lambda index, cast: (
        uniform(index + 1, cast, "float64") + uniform(index ^ WORD, cast, "float64") * 2.0**-29
    ),
    "bits": lambda index, cast: cast(scramble(index + 1), "uint32"),
    "runs": run_at,
}

# Not a row of the suite: it shows what a call costs.
SMALL_ROW = "add of 1024 items"


def operands_of(row: str, log2_size: int) -> list[tuple[str, tuple[int, ...]]]:
    """The inputs that `row` takes, each with the shape in which it sees the first elements."""
    length = 1 << log2_size
    x, y = ("x", (length,)), ("y", (length,))
    square = ("x", (1 << (log2_size // 2), 1 << ((log2_size + 1) // 2)))
    narrow = ("x", (length // 4, 4))
    small_narrow = ("x", (length // 64, 4))

    others: dict[str, list[tuple[str, tuple[int, ...]]]] = {
        "axpy": [x, y],
        "distance": [x, y],
        "gated-cumsum": [x, y],
        "cumsum-f64": [("fine_x", (length,))],
        "transpose": [square],
        "sum-columns": [square],
        "sum-rows": [square],
        "sum-tall": [narrow],
        "sum-short": [narrow],
        "cumsum-columns": [square],
        "cumsum-rows": [square],
        "cumsum-tall": [small_narrow],
        "softmax": [("x", (length // 4096, 4096))],
        "filter": [x, y],
        "nearest": [small_narrow, ("y", (CENTRE_COUNT, 4))],
        "sort": [("bits", (length,))],
        "sort-pairs": [("bits", (length,)), ("runs", (length,))],
        SMALL_ROW: [("x", (1024,)), ("y", (1024,))],
    }
    return others.get(row, [x])
