"""The functions that have no exact result. These give only its dtype and its shape."""

import numpy as np
from model_elements import over
from model_folds import over_rows
from samples import require

BOUNDED = ["sin", "cos", "atan"]
OF_COMPLEX = ["exp", "log", "sin", "tanh"]
OF_ONE = [
    *BOUNDED,
    *["tan", "asin", "acos", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"],
    *["exp", "exp2", "expm1", "log", "log2", "log10", "log1p"],
    *["cbrt", "rsqrt", "erf", "erfc", "lgamma"],
]
OF_TWO = ["pow", "atan2", "hypot", "logaddexp"]
STATISTICS = ["mean", "var", "std"]


def statistic(x, axis, keepdims):
    require(x.size and x.dtype.kind == "f")
    return over_rows(lambda rows: rows[..., 0], x, axis, keepdims)


def cumulative_prod(x, axis):
    require(x.dtype.kind == "f" and axis < x.ndim)
    return x


def histogram(x, bins, range, weights):
    require(x.dtype.kind == "f")
    return np.zeros(bins, "int64" if weights is None else weights.dtype), np.zeros(bins + 1)


FUNCTIONS = {
    **{name: over("fc" if name in OF_COMPLEX else "f", np.copy) for name in OF_ONE},
    **dict.fromkeys(OF_TWO, over("f", np.add)),
    **dict.fromkeys(STATISTICS, statistic),
    **{each.__name__: each for each in (cumulative_prod, histogram)},
}
