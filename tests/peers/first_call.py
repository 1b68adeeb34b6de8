"""Measures Lanewise's first call of some formulas for compare.py, and their scratch memory.

    first_call.py LIBRARY cold|cached LOG2

The caller says what is in the disk cache. Only a cached run measures scratch, at 2^LOG2 elements.
"""

import ctypes
import json
import sys
import time
from ctypes import byref, c_char_p, c_int32, c_int64, c_uint64, c_void_p
from typing import Any

FORMULAS = {
    "map": "2.5 * x + x * x",
    "reduce": "sum((x - 1) * (x - 1))",
    "scan": "cumsum(where(x > 0.5, x * x, 0)) * 0.5",
    "reduce of columns": "sum(m, axis=0)",
    "scan of columns": "cumsum(m, axis=0)",
}
SMALL_LOG2_SIZE = 20
ELEMENT_BYTES = 4


class Lanewise:
    """Its handles last as long as the process."""

    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.library.lw_error_message.restype = c_char_p
        self.library.lw_array_size.restype = c_int64
        self.device = self.make("lw_device_open", None)
        self.stream = self.make("lw_device_stream", self.device)

    def make(self, name: str, *arguments: Any) -> c_void_p:
        function = getattr(self.library, name)
        function.restype = c_void_p
        handle = function(*arguments)
        if not handle:
            sys.exit(self.library.lw_error_message().decode())
        return c_void_p(handle)

    def call(self, name: str, *arguments: Any) -> None:
        if getattr(self.library, name)(*arguments) != 0:
            sys.exit(self.library.lw_error_message().decode())

    def finish(self, array: c_void_p) -> c_void_p:
        self.call("lw_evaluate", 1, byref(array))
        self.call("lw_stream_synchronize", self.stream)
        return array

    def allocated_bytes(self) -> int:
        count = c_int64()
        self.call("lw_device_counter", self.device, b"allocated_bytes", byref(count))
        return count.value

    def operands(self, log2_size: int) -> list[c_void_p]:
        """Random floats, flat and as a square."""
        float32 = c_int32(self.library.lw_dtype_find(b"float32"))
        length = byref(c_int64(1 << log2_size))
        x = self.make("lw_random_uniform", self.device, float32, 1, length, c_uint64(1), None)
        square = (c_int64 * 2)(1 << (log2_size // 2), -1)
        return [self.finish(x), self.make("lw_reshape", x, 2, square)]

    def run(self, formula: str, operands: list[c_void_p]) -> c_void_p:
        names, arrays = (c_char_p * 2)(b"x", b"m"), (c_void_p * 2)(*operands)
        return self.finish(self.make("lw_eval", self.device, formula.encode(), 2, names, arrays))


def print_record(row: str, **fields: float) -> None:
    print(json.dumps({"peer": "Lanewise", "row": row, **fields}), flush=True)


def time_first_calls(lanewise: Lanewise, cache: str, log2_size: int) -> None:
    operands = lanewise.operands(log2_size)
    for name, formula in FORMULAS.items():
        start = time.perf_counter()
        lanewise.run(formula, operands)
        print_record(f"first {name}, {cache}", ms=(time.perf_counter() - start) * 1e3)


def count_scratch(lanewise: Lanewise, log2_size: int) -> None:
    operands = lanewise.operands(log2_size)
    for name, formula in FORMULAS.items():
        before = lanewise.allocated_bytes()
        result = lanewise.run(formula, operands)
        result_bytes = lanewise.library.lw_array_size(result) * ELEMENT_BYTES
        scratch = lanewise.allocated_bytes() - before - result_bytes

        print_record(f"scratch of a {name}", percent=100 * scratch / (ELEMENT_BYTES << log2_size))
        lanewise.library.lw_array_release(result)


def main(path: str, cache: str, log2_size: str) -> None:
    lanewise = Lanewise(path)
    time_first_calls(lanewise, cache, min(int(log2_size), SMALL_LOG2_SIZE))
    if cache == "cached":
        count_scratch(lanewise, int(log2_size))


if __name__ == "__main__":
    main(*sys.argv[1:])
