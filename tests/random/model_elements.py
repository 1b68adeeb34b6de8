"""The elementwise functions whose results docs/numbers.md promises exactly, over NumPy's arrays."""

import numpy as np
from samples import bounded, require


def extreme(choose, prefers_negative):
    """NumPy leaves open which of two zeros wins."""

    def function(x, y):
        chosen = np.asarray(choose(x, y))
        if chosen.dtype.kind != "f":
            return chosen
        x, y = np.asarray(x, chosen.dtype), np.asarray(y, chosen.dtype)
        return np.where(x == y, np.where(np.signbit(x) == prefers_negative, x, y), chosen)

    return function


minimum = extreme(np.minimum, prefers_negative=True)
maximum = extreme(np.maximum, prefers_negative=False)


def multiply(x, y):
    """NumPy may contract a complex product into fma."""
    dtype = np.result_type(x, y)
    if dtype.kind != "c":
        return np.multiply(x, y)

    x, y = np.asarray(x, dtype), np.asarray(y, dtype)
    product = np.empty(np.broadcast_shapes(x.shape, y.shape), dtype)
    product.real = x.real * y.real - x.imag * y.imag
    product.imag = x.real * y.imag + x.imag * y.real
    return product


def astype(x, dtype):
    dtype = np.dtype(dtype)
    require(x.dtype.kind != "V" and (x.dtype.kind != "c" or dtype.kind in "bc"))
    if x.dtype.kind != "f" or dtype.kind not in "iu":
        return x.astype(dtype)

    limits = np.iinfo(dtype)
    wide = np.nan_to_num(x.astype("float64"))
    is_high = wide >= float(limits.max)
    inside = np.where(is_high, 0, np.maximum(wide, limits.min)).astype(dtype)
    return np.where(is_high, dtype.type(limits.max), inside)


def where(condition, x, y):
    bounded(np.broadcast_shapes(*map(np.shape, (condition, x, y))))
    dtype = np.result_type(x, y)
    return np.where(condition, np.asarray(x, dtype), np.asarray(y, dtype))


def over(kinds, function):
    def checked(*operands):
        require(np.result_type(*operands).kind in kinds)
        bounded(np.broadcast_shapes(*map(np.shape, operands)))
        return function(*operands)

    return checked


UNARY = {
    "negative": over("iufc", np.negative),
    "abs": over("iuf", np.abs),
    "square": over("iuf", np.square),
    "sqrt": over("f", np.sqrt),
    "floor": over("f", np.floor),
    "round": over("f", np.round),
    "isnan": over("fc", np.isnan),
    "real": over("c", np.real),
    "imag": over("c", np.imag),
    "conj": over("c", np.conj),
    "bitwise_invert": over("biu", np.invert),
}
ARITHMETIC = {
    "add": over("iufc", np.add),
    "subtract": over("iufc", np.subtract),
    "multiply": over("iufc", multiply),
    "bitwise_xor": over("biu", np.bitwise_xor),
}
COMPARISONS = {
    "less": over("iuf", np.less),
    "greater_equal": over("iuf", np.greater_equal),
    "not_equal": over("biufc", np.not_equal),
}
BINARY = {
    **ARITHMETIC,
    **COMPARISONS,
    "divide": over("iuf", np.divide),
    "floor_divide": over("iu", np.floor_divide),
    "remainder": over("iuf", np.remainder),
    "minimum": over("iuf", minimum),
    "maximum": over("iuf", maximum),
    "bitwise_and": over("biu", np.bitwise_and),
    "bitwise_or": over("biu", np.bitwise_or),
    "bitwise_left_shift": over("iu", np.left_shift),
    "bitwise_right_shift": over("iu", np.right_shift),
}
FUNCTIONS = {**UNARY, **BINARY, "astype": astype, "where": where}
