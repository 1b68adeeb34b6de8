#!/usr/bin/env python3
"""A program of the first release. It changes only by the upgrade steps of CHANGELOG.md."""

import pickle
import tempfile
from collections.abc import Callable
from pathlib import Path

import lanewise as lw

# An array of structs, as the first release pickled it.
PICKLED = (
    b"\x80\x04\x95\xac\x00\x00\x00\x00\x00\x00\x00\x8c\x12lanewise._pickling\x94\x8c\nload_array"
    b"\x94\x93\x94(\x8c\x08builtins\x94\x8c\tbytearray\x94\x93\x94C\x08\x01\x00\x00\x00\x00\x00 @"
    b"\x94\x85\x94R\x94h\x00\x8c\nload_dtype\x94\x93\x94\x8c\x04pair\x94\x8c\x01a\x94h\n\x8c\x04i"
    b"nt8\x94)\x86\x94R\x94K\x00\x87\x94\x8c\x01b\x94h\n\x8c\x07float32\x94)\x86\x94R\x94K\x00"
    b"\x87\x94\x86\x94\x86\x94R\x94K\x01\x85\x94\x8c\x06host:0\x94t\x94R\x94."
)


def raises(kind: type[Exception], call: Callable[[], object]) -> bool:
    try:
        call()
    except kind:
        return True
    return False


def two_by_three() -> lw.Array:
    return lw.asarray([[1, 2, 3], [4, 5, 6]], dtype=lw.float32)


def devices() -> None:
    device = lw.Device()
    assert device == lw.Device(device.name) == two_by_three().device and device.model
    assert device.get_property("memory_bytes") > 0 and lw.counters(device)["launches"] >= 0

    stream = lw.Stream(device)
    start = stream.record()
    doubled = two_by_three().with_stream(stream) * 2
    lw.evaluate(doubled)
    assert stream.record().seconds_since(start) >= 0
    lw.synchronize()
    assert doubled.tolist() == [[2, 4, 6], [8, 10, 12]]


def dtypes() -> None:
    assert lw.result_type(lw.uint8, lw.int8) == lw.int16 == lw.dtype("int16")
    assert lw.finfo(lw.float16).max == 65504 and lw.iinfo(lw.int8).min == -128
    assert lw.isdtype(lw.bfloat16, "real floating") and not lw.can_cast(lw.int64, lw.int32)

    point = lw.struct_dtype("point", {"id": lw.int8, "place": (lw.float32, 3)})
    assert point.itemsize == 16 and point.fields[1] == lw.Field("place", lw.float32, 3, 4)
    assert lw.asarray([(7, [1, 2, 3])], dtype=point).tolist() == [(7, [1, 2, 3])]


def errors() -> None:
    x = two_by_three()
    assert raises(ValueError, lambda: x + x.T)
    assert raises(TypeError, lambda: x & x)
    assert raises(IndexError, lambda: x[2])
    assert raises(SyntaxError, lambda: lw.formula("x +", x=x))
    assert raises(OSError, lambda: lw.load("/nonexistent/x.npy"))


def arrays() -> None:
    x = two_by_three()
    assert (x.shape, x.ndim, x.size, x.nbytes, x.T.strides) == ((2, 3), 2, 6, 24, (4, 12))
    assert x.__array_namespace__(api_version="2025.12") is lw
    assert x[-1, ::-1].tolist() == [6, 5, 4] and x[x > 4].tolist() == [5, 6]
    assert lw.arange(2, 11, 4).tolist() == [2, 6, 10]

    before = x + 1
    x[0] = 0
    assert before.tolist()[0] == [2, 3, 4] and x.tolist()[0] == [0, 0, 0]


def folds() -> None:
    x = two_by_three()
    assert float(lw.sum((x - 1) * (x - 1))) == 55
    assert lw.mean(x, axis=0, keepdims=True).tolist() == [[2.5, 3.5, 4.5]]
    assert lw.formula("cumsum(x, axis=1) * k", x=x, k=2).tolist() == [[2, 6, 12], [8, 18, 30]]
    assert (x @ x.T).tolist() == [[14, 32], [32, 77]]

    items, heads = lw.reshape(x, (-1,)), lw.asarray([True, False, True, False, False, True])
    assert lw.scan("sum", items, flags=heads).tolist() == [1, 3, 3, 7, 12, 6]


def own_code() -> None:
    x = lw.asarray([0, 1, 2, 3], dtype="float32")
    gate = lw.Function("gate", "float gate(float x) { return x > 1.5f ? x : 0; }")
    assert gate(x).tolist() == [0, 0, 2, 3]

    larger = lw.Function("larger", "float larger(float a, float b) { return a < b ? b : a; }")
    assert lw.reduce(lw.Operator(larger, -lw.inf, commutative=True), x).item() == 3

    source = "lw_kernel void scale(T *x, T factor) { x[lw_global_id(0)] *= factor; }"
    scale = lw.Program(source, name="scale", templates={"T": lw.float32}).kernel("scale")
    scale(x, 2.0, groups=4, group_size=1)
    assert x.tolist() == [0, 2, 4, 6] and scale.get_property("max_group_size") >= 1


def order() -> None:
    keys = lw.asarray([2, 0, 2, 1], dtype=lw.int32)
    assert lw.argsort(keys, descending=True).tolist() == [0, 2, 3, 1]
    assert lw.bincount(keys, length=4).tolist() == [1, 1, 2, 0]

    words = lw.random_bits(2, seed=0, sequence=0, first_item=1, dtype=lw.uint32)
    assert words.tolist() == [0xE169C58D, 0xBC57AC4C]


def exchange() -> None:
    x = two_by_three()
    with tempfile.TemporaryDirectory() as folder:
        lw.save(Path(folder, "x.npy"), x)
        assert lw.load(Path(folder, "x.npy")).tolist() == x.tolist()
    assert pickle.loads(pickle.dumps(x)).tolist() == x.tolist()
    assert pickle.loads(PICKLED).tolist() == [(1, 2.5)]

    same = lw.from_dlpack(x)
    x[0] = 0
    assert same.tolist() == [[0, 0, 0], [4, 5, 6]]


if __name__ == "__main__":
    for part in devices, dtypes, errors, arrays, folds, own_code, order, exchange:
        part()
