"""Arrays from Python's numbers and lists, from buffers, and from other libraries' arrays."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, cast

from . import _core, _dlpack, _dtypes, _elements, _interfaces
from ._core import Device, DType
from ._placing import chosen, device_of, forbid_copy, is_value, place, share

if TYPE_CHECKING:
    from ._array import Array
    from ._core import _DeviceLike, _DTypeLike, _Operand

_MAX_DIMS = 32

# From the lowest kind up.
_NUMBER_TYPES = (bool, int, float, complex)


def asarray(
    obj: Any,
    /,
    *,
    dtype: _DTypeLike | None = None,
    device: _DeviceLike | None = None,
    copy: bool | None = None,
) -> Array:
    """An array of a number, of nested lists, of a buffer, or of another library's array.

    An array on a GPU stays there and is not copied, unless the arguments call for that; its
    owner's work is ordered as from_dlpack says. What is in the host's memory is copied to the
    device. With `copy=False` it is shared instead, and each operation on it then finishes before it
    returns.
    """
    wanted = None if dtype is None else _dtypes.dtype(dtype)
    target = chosen(device)
    if isinstance(obj, _core._ArrayBase):
        x = cast("Array", obj)
        copy = True if copy is None and is_value(x) else copy
        return place(x, wanted, target or device_of(x) or Device(), copy)
    if isinstance(obj, (*_NUMBER_TYPES, list, tuple, range)):
        forbid_copy(copy, f"a {type(obj).__name__} holds no memory to share")
        return _from_values(obj, wanted, target or Device())

    borrowed = _borrow_from_device(obj, target)
    if borrowed is not None:
        return place(borrowed, wanted, target, copy)
    return _from_host(obj, wanted, target or Device(), copy)


def from_dlpack(
    x: object, /, *, device: _DeviceLike | None = None, copy: bool | None = None
) -> Array:
    """An array over the memory of another library's, unless `device` or `copy` calls for a copy.

    On CUDA, both libraries' work on the memory runs in the order of their calls. An owner that
    offers only a legacy capsule, as JAX does, gives a read-only array.
    """
    if _dlpack.is_in_host_memory(x) and not _dlpack.has_host_backend():
        return asarray(x, device=device, copy=copy)
    return place(_dlpack.borrow(x, chosen(device)), None, chosen(device), copy)


def astype(
    x: _Operand, dtype: _DTypeLike, /, *, copy: bool = True, device: _DeviceLike | None = None
) -> Array:
    """x's elements, converted. Floats beyond an integer type's range saturate, and NaN gives 0.

    With `copy=False` it is x itself, if that has the dtype and is on the device.
    """
    own = x if isinstance(x, _core._ArrayBase) else asarray(x, device=device)
    return place(own, _dtypes.dtype(dtype), chosen(device), copy or None)


def _borrow_from_device(obj: Any, target: Device | None) -> Array | None:
    """None for what is in the host's memory."""
    if hasattr(obj, "__dlpack_device__"):
        return None if _dlpack.is_in_host_memory(obj) else _dlpack.borrow(obj, target)

    interface = getattr(obj, "__cuda_array_interface__", None)
    return None if interface is None else _interfaces.from_cuda_interface(obj, interface, target)


# The host's memory


def _from_host(obj: Any, dtype: DType | None, device: Device, copy: bool | None) -> Array:
    shares = copy is not None and not copy
    if hasattr(obj, "__array_interface__"):
        made = _from_numpy(obj, dtype, device, shares)
    elif hasattr(obj, "__dlpack__"):
        made = _from_tensor(obj, dtype, device, shares)
    elif hasattr(obj, "__array__"):
        made = _from_numpy(obj, dtype, device, shares)
    else:
        made = _from_buffer(obj, device, shares)
    return place(made, dtype, None, False if shares else None)


def _from_tensor(obj: Any, wanted: DType | None, device: Device, shares: bool) -> Array:
    if not _dlpack.has_host_backend():
        import numpy

        return _from_numpy(numpy.from_dlpack(obj), wanted, device, shares)

    borrowed = _dlpack.borrow(obj, device)
    return share(borrowed, device) if shares else place(borrowed, wanted, device, True)


def _from_numpy(obj: Any, wanted: DType | None, device: Device, shares: bool) -> Array:
    import numpy

    refuse_mask(obj)
    elements = numpy.array(obj, copy=False) if shares else numpy.asarray(obj)
    dtype = _dtypes.dtype(elements.dtype)
    if wanted and wanted.fields and _dtypes.to_numpy(wanted) == _dtypes.to_numpy(dtype):
        dtype = wanted  # NumPy's structs have no names.
    elif wanted and not shares and not dtype.fields and _dtypes.usual(dtype.name, device) != dtype:
        dtype = wanted  # The device cannot hold the elements to convert them.

    layout = _dtypes.to_numpy(dtype)
    if not shares:
        packed = numpy.asarray(elements, layout, order="C")
        return _core._upload(packed.reshape(-1).view("u1"), dtype, elements.shape, device)

    if elements.dtype != layout:
        forbid_copy(
            False, f"elements of {elements.dtype} have another byte order or padding than C's"
        )
    address, read_only = elements.__array_interface__["data"]
    return _core._borrow(
        elements,
        address,
        dtype,
        elements.shape,
        elements.strides,
        device,
        on_host=True,
        read_only=read_only,
    )


def refuse_mask(obj: Any) -> None:
    is_masked = "numpy.ma" in sys.modules and isinstance(obj, sys.modules["numpy.ma"].MaskedArray)
    if is_masked or getattr(obj, "__array_interface__", {}).get("mask") is not None:
        raise NotImplementedError("an array with a mask cannot be imported: fill it first")


def _from_buffer(obj: Any, device: Device, shares: bool) -> Array:
    try:
        view = memoryview(obj)
    except TypeError:
        raise TypeError(f"no array can be made of a {type(obj).__name__}") from None

    dtype, shape = _dtype_of_buffer(view), view.shape or ()
    if not shares:
        return _core._upload(view if view.c_contiguous else view.tobytes(), dtype, shape, device)

    address, strides = _core._address(view), view.strides or ()
    return _core._borrow(
        view, address, dtype, shape, strides, device, on_host=True, read_only=view.readonly
    )


def _dtype_of_buffer(view: memoryview) -> DType:
    letters = view.format.lstrip("@=<")
    kinds = {"b": "?", "i": "bhilqn", "u": "BHILQN", "f": "efd", "c": ("Zf", "Zd")}
    for kind, known in kinds.items():
        if letters in tuple(known):
            return _dtypes.from_typestr(f"<{kind}{view.itemsize}")
    raise TypeError(f"there is no dtype for a buffer of the format {view.format!r}")


# Python's values


def _from_values(obj: Any, dtype: DType | None, device: Device) -> Array:
    if dtype is None and (type(obj) is float or (type(obj) is int and abs(obj) < 2**63)):
        return _core.full((), obj, device=device)

    shape, values = _flatten(obj, tuples_are_elements=bool(dtype and dtype.fields))
    types = set(map(type, values))
    if dtype and dtype.fields and types <= {tuple}:
        return _core._upload(_elements.pack(values, dtype), dtype, shape, device)
    if not all(issubclass(kind, _NUMBER_TYPES) for kind in types):
        return _from_arrays(values, shape, dtype, device)

    dtype = dtype or _infer(values, types, device)
    return _core._upload(_elements.pack(values, dtype), dtype, shape, device)


def _flatten(obj: Any, tuples_are_elements: bool) -> tuple[tuple[int, ...], list[Any]]:
    nesting = (list, range) if tuples_are_elements else (list, range, tuple)
    shape: list[int] = []
    level = [obj]
    while any(issubclass(kind, nesting) for kind in set(map(type, level))):
        if any(getattr(row, "ndim", 0) for row in level):
            break  # Lists beside arrays each become one.

        lengths = {len(row) if isinstance(row, nesting) else None for row in level}
        if len(lengths) > 1:
            raise ValueError(f"the lists along axis {len(shape)} are not all equally long")
        if len(shape) == _MAX_DIMS:
            raise ValueError(f"an array has at most {_MAX_DIMS} dimensions")

        shape.append(len(level[0]))
        level = [element for row in level for element in row]
    return tuple(shape), level


def _infer(values: list[Any], types: set[type], device: Device) -> DType:
    present = [next(base for base in _NUMBER_TYPES if issubclass(kind, base)) for kind in types]
    highest = max(present, key=_NUMBER_TYPES.index, default=float)
    if highest is int and max(values) >= 2**63 and min(values) >= 0:
        return _dtypes.dtype("uint64")
    return _dtypes.usual(_dtypes.dtype(highest).name, device)


def _from_arrays(
    values: list[Any], shape: tuple[int, ...], dtype: DType | None, device: Device
) -> Array:
    """Lists with arrays in them, or with NumPy's scalars."""
    if {type(value).__module__ for value in values} - {"builtins"} == {"numpy"}:
        import numpy

        parts = asarray(numpy.asarray(values), dtype=dtype, device=device)
    else:
        parts = _core.stack([asarray(value, dtype=dtype, device=device) for value in values])
    return _core.reshape(parts, (*shape, *parts.shape[1:]))
