"""What the functions of this package share: reading operands and axes, and delivering results."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast

import numpy
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

import lanewise as lw
from lanewise import Array, _core
from lanewise._placing import device_of

from ._deferring import refuse_foreign

if TYPE_CHECKING:
    from lanewise._core import _DeviceLike, _DTypeLike, _Ints, _Operand

    ArrayLike: TypeAlias = _Operand
    DTypeLike: TypeAlias = _DTypeLike | None
    DeviceLike: TypeAlias = _DeviceLike | None
    Ints: TypeAlias = _Ints
    Axes: TypeAlias = _Ints | None
    Out: TypeAlias = Array | None
else:
    ArrayLike = DTypeLike = DeviceLike = Ints = Axes = Out = Any

Casting: TypeAlias = Literal["no", "equiv", "safe", "same_kind", "unsafe"]

_WEAK = (bool, int, float, complex)


# Operands


def is_weak(given: object) -> bool:
    """Python's own numbers take the dtype of the arrays that they meet."""
    return type(given) in _WEAK


def operand(given: Any, device: DeviceLike = None) -> Array:
    """An Array on a device. One that is there already is not copied, even if it is an element."""
    if type(given) is Array and (given.writable or device_of(given)):
        return given

    refuse_foreign(given)
    return lw.asarray(listed(given), device=device)


def listed(given: Any) -> Any:
    """NumPy takes any sequence, such as a deque."""
    is_known = isinstance(given, list | tuple | range | str | bytes | memoryview)
    return given if is_known or not isinstance(given, Sequence) else list(given)


def viewed(given: Any) -> Array:
    """An operand of which a view is made. No write to that may change a value."""
    x = operand(given)
    return lw.copy(x) if x._is_element else x


def device_among(given: Iterable[Any]) -> lw.Device | None:
    return next(filter(None, (device_of(each) for each in given if type(each) is Array)), None)


def operands(*given: Any) -> list[Array]:
    """What is no Array yet joins the first that is on its device."""
    if all(type(each) is Array and each.writable for each in given):
        return list(given)

    device = device_among(given)
    return [operand(each, device) for each in given]


def weak_operands(*given: Any) -> list[Any]:
    """The same, but Python's numbers stay as they are."""
    device = device_among(given)
    return [each if is_weak(each) else operand(each, device) for each in given]


def promoted(*given: Any) -> list[Array]:
    """Operands in the dtype in which they meet."""
    own = weak_operands(*given)
    dtype, device = lw.result_type(*own), device_among(own)
    return [
        lw.asarray(each, dtype=dtype, device=device) if is_weak(each) else converted(each, dtype)
        for each in own
    ]


def integers(given: Any, device: DeviceLike, role: str = "indices") -> Array:
    """As int64, also for an empty list."""
    made = operand(given, device)
    if made.dtype.kind not in "biu" and (made.size > 0 or hasattr(given, "dtype")):
        raise TypeError(f"{role} must be integers, not {made.dtype}")
    return converted(made, lw.int64)


def mask_for(x: Array, where: Any) -> Array:
    mask = operand(where, x.device)
    if mask.dtype is not lw.bool and hasattr(where, "dtype"):
        raise TypeError(f"a mask must be bool, not {mask.dtype}")
    return converted(mask, lw.bool)


def converted(x: Array, dtype: DTypeLike, casting: Casting = "unsafe") -> Array:
    """x itself for None, or if it has that dtype."""
    if dtype is None or x.dtype is (wanted := lw.dtype(dtype)):
        return x

    check_cast(x.dtype, wanted, casting)
    return lw.astype(x, wanted)


def check_cast(source: lw.DType, target: lw.DType, casting: Casting) -> None:
    if casting != "unsafe" and not numpy.can_cast(source, target, casting):
        raise TypeError(f"{source} cannot be cast to {target} by the rule {casting!r}")


def as_floats(x: Array) -> Array:
    """Bools and integers become the default float."""
    return x if x.dtype.kind in "fc" else lw.astype(x, lw.asarray(0.0, device=x.device).dtype)


def counting(length: int, like: Array) -> Array:
    """The indices of an axis, on the device of `like`."""
    return lw.arange(length, device=like.device)


def laid_along(x: Array, axis: int, ndim: int) -> Array:
    """A 1-d array, as one of `ndim` axes."""
    return x[(slice(None), *[None] * (ndim - 1 - axis))]


# Axes and shapes


def axis_of(x: Array, axis: Any) -> int:
    return normalize_axis_index(operator.index(axis), x.ndim)


def axes_of(x: Array, axes: Any) -> tuple[int, ...]:
    """None stands for all."""
    return tuple(range(x.ndim)) if axes is None else normalize_axis_tuple(axes, x.ndim)


def flat_unless(x: Array, axis: Any) -> tuple[Array, int]:
    """For functions whose axis may be None."""
    if axis is None or x.ndim == 0:
        x = lw.ravel(x)
    return x, 0 if axis is None else axis_of(x, axis)


def extents(shape: Any) -> tuple[int, ...]:
    is_one = not isinstance(shape, Iterable) or getattr(shape, "ndim", 1) == 0
    return tuple(map(operator.index, (shape,) if is_one else shape))


def part(x: Array, axis: int, *bounds: int | None) -> Array:
    """The slice with these bounds along an axis."""
    return x[(slice(None),) * axis + (slice(*bounds),)]


# Keywords and results


def refuse(function: str, **given: Any) -> None:
    """For keywords that NumPy has and Lanewise lacks. None and False ask for nothing."""
    for keyword, value in given.items():
        if value is not None and value is not False:
            raise NotImplementedError(f"{function}: the argument `{keyword}` is not supported")


def one_of(keyword: str, given: Any, *choices: Any) -> None:
    if given not in choices:
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{keyword} must be one of {listed}, not {given!r}")


def deliver(result: Array, out: Any = None, casting: Casting = "same_kind") -> Array:
    """The result, as a value if it is 0-d, or else `out` with its elements."""
    if out is None:
        return _core._as_value(result)

    check_destination(out)
    if out.shape != result.shape:
        raise ValueError(f"out has the shape {out.shape}, and the result has {result.shape}")
    if out.dtype is not result.dtype:
        check_cast(result.dtype, lw.dtype(out.dtype), casting)

    out[...] = result
    return cast(Array, out)


def check_destination(given: Any) -> None:
    """NumPy's own functions pass its arrays on, as for `ndarray += x`."""
    if not isinstance(given, Array | numpy.ndarray):
        raise TypeError(f"only an array can be written to, not a {type(given).__name__}")


def written(given: Any) -> Array:
    """An argument that is changed in place, for which a copy will not do."""
    if not isinstance(given, Array):
        raise TypeError(f"only an Array can be changed in place, not a {type(given).__name__}")
    return given
