"""The decorator `record`: which calls share a recording, and how results are put together again."""

from __future__ import annotations

import copy
import functools
import itertools
import numbers
import operator
import sys
import weakref
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum
from types import FunctionType, MethodType, ModuleType
from typing import Any, ParamSpec, TypeVar

from . import _core, _elements, _operands
from ._array import Array
from ._placing import device_of

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

# Makes a result from a list of the arguments' arrays, their objects, and the arrays of a replay.
_Builder = Callable[[list[Any]], Any]

MOST_RECORDINGS = 32

_CONSTANTS = (type(None), numbers.Number, str, bytes, Enum, _core.DType, _core.Device)

# The state of their objects, such as a logger's, is no input. The three have plain namespaces.
_OPAQUE_PACKAGES = (sys.stdlib_module_names - {"argparse", "builtins", "types"}) | {"lanewise"}


# Arguments


def _is_hashable(given: Any) -> bool:
    try:
        hash(given)
    except TypeError:
        return False
    return True


def _attributes_of(given: Any, is_attribute: bool) -> Any:
    package = type(given).__module__.partition(".")[0]
    is_code = isinstance(given, type | ModuleType | FunctionType)
    if is_code or (is_attribute and package in _OPAQUE_PACKAGES):
        return None

    has_any = hasattr(given, "__dict__") or hasattr(given, "__slots__")
    return (object.__getstate__(given) or {}) if has_any else None


def describe_argument(given: Any, is_attribute: bool) -> tuple[Hashable, bool, Any]:
    """For what the extension does not know: a token, whether that is an id, and the attributes."""
    if isinstance(given, Array):
        return (given.dtype, given.shape, bytes(_elements.download(given))), False, None
    if _operands.dtype_of_scalar_type(type(given)):
        return given.tobytes(), False, None
    if isinstance(given, complex | float):
        return None, False, (float(given.real), float(given.imag))
    if isinstance(given, slice):
        return None, False, (given.start, given.stop, given.step)
    if isinstance(given, _core.Device):
        return given.stream, False, None
    if isinstance(given, MethodType):
        return None, False, (given.__func__, given.__self__)
    kind: Any = type(given)
    if kind.__hash__ is not object.__hash__ and _is_hashable(given):
        return given, False, None

    attributes = _attributes_of(given, is_attribute)
    if attributes is None and not is_attribute and not _is_hashable(given):
        raise TypeError(
            f"a recorded function cannot take the type {type(given).__name__}, whose changes it "
            "would not see: pass an Array (asarray makes one), or a hashable value"
        )
    return id(given), True, attributes


def _are_the_same(first: list[Any], second: list[Any]) -> bool:
    return len(first) == len(second) and all(map(operator.is_, first, second))


# Results


def _builder_of(result: Any, known: list[Any]) -> _Builder:
    """Adds the new arrays in `result` to `known`."""
    place = next((i for i, each in enumerate(known) if each is result), None)
    if place is not None:
        return operator.itemgetter(place)
    if isinstance(result, Array) and device_of(result):
        known.append(result)
        return operator.itemgetter(len(known) - 1)
    if isinstance(result, (Array, *_CONSTANTS)) or _operands.dtype_of_scalar_type(type(result)):
        return lambda _: result

    kind = type(result)
    if kind is dict:
        entries = [(name, _builder_of(each, known)) for name, each in result.items()]
        return lambda found: {name: build(found) for name, build in entries}
    if kind in (tuple, list) or (isinstance(result, tuple) and hasattr(kind, "_make")):
        make, parts = getattr(kind, "_make", kind), [_builder_of(each, known) for each in result]
        return lambda found: make([build(found) for build in parts])

    raise TypeError(
        f"a recorded function cannot return the type {kind.__name__}: "
        "return arrays and numbers, in tuples, lists and dicts"
    )


# The cache


@dataclass(eq=False)
class _Entry:
    key: Hashable
    recording: _core._Recording
    build: _Builder
    last_use: int = 0
    is_valid: bool = True  # Until an object has died whose id is in the key.
    watched: list[Any] = field(default_factory=list)


class _Cache:
    """Its table is replaced and never changed, so threads and finalisers need no lock."""

    def __init__(self) -> None:
        self.by_key: dict[Hashable, list[_Entry]] = {}

    def add(self, entry: _Entry, objects: list[Any]) -> None:
        entry.watched = [self._watch(each, entry) for each in objects]
        self._keep_latest(entry)

    def _watch(self, given: Any, entry: _Entry) -> Any:
        def forget(_: Any) -> None:
            if (cache := weak_cache()) and (dead := weak_entry()):
                dead.is_valid = False
                cache._keep_latest()

        weak_cache, weak_entry = weakref.ref(self), weakref.ref(entry)
        try:
            return weakref.ref(given, forget)
        except TypeError:
            return given

    def _keep_latest(self, *added: _Entry) -> None:
        entries = [each for each in itertools.chain(added, *self.by_key.values()) if each.is_valid]
        entries.sort(key=operator.attrgetter("last_use"), reverse=True)

        by_key: dict[Hashable, list[_Entry]] = {}
        for each in entries[:MOST_RECORDINGS]:
            by_key.setdefault(each.key, []).append(each)
        self.by_key = by_key


# Recording


def _with_own_handles(given: Any, made: dict[int, Array]) -> Any:
    """`given` with a new handle for each array, but for those in the attributes of objects."""
    if type(given) is Array and device_of(given):
        if id(given) not in made:
            made[id(given)] = _core._own_handle(given)
        return made[id(given)]
    if type(given) is tuple or (isinstance(given, tuple) and hasattr(given, "_make")):
        return getattr(given, "_make", tuple)(_with_own_handles(each, made) for each in given)
    if not isinstance(given, list | dict):
        return given

    own = copy.copy(given)
    for place, each in given.items() if isinstance(given, dict) else enumerate(given):
        if (replaced := _with_own_handles(each, made)) is not each:
            own[place] = replaced
    return own


def _record_call(
    function: Callable[..., Any], positional: Any, keywords: Any
) -> tuple[Any, _Entry, list[Any]]:
    """Its result, an entry for the cache, and the objects that its key knows by their id."""
    key, arrays, objects = _core._flatten(positional, keywords)
    outcome: list[Any] = []

    def run() -> list[Array]:
        own_positional, own_keywords = _with_own_handles((positional, keywords), {})
        own_key, own_arrays, _ = _core._flatten(own_positional, own_keywords)

        result = function(*own_positional, **own_keywords)
        key_after, arrays_after, _ = _core._flatten(own_positional, own_keywords)
        if key_after != own_key or not _are_the_same(own_arrays, arrays_after):
            raise RuntimeError(
                "the recorded function has changed an entry or an attribute of an argument, which "
                "a replay would not do: write arrays in place, as in `x[...] = y`, or return them"
            )

        known = [*own_arrays, *objects]
        build = _builder_of(result, known)
        results = known[len(arrays) + len(objects) :]
        outcome.extend((build(arrays + objects + results), build))
        return results

    recording = _core._record(run, arrays)
    result, build = outcome
    return result, _Entry(key, recording, build), objects


def record(function: Callable[_Parameters, _Result], /) -> Callable[_Parameters, _Result]:
    """A decorator: the function runs once, and later calls replay its work on their own arrays.

    It runs again for arrays of other shapes, dtypes or aliasing, and for other values of the other
    arguments. It may write arrays in place, but must not read an element.
    """
    if not callable(function):
        raise TypeError(f"record() takes a function, not {type(function).__name__}")
    if isinstance(function, MethodType):
        return MethodType(record(function.__func__), function.__self__)
    if isinstance(method := type(function).__call__, FunctionType):
        return MethodType(record(method), function)

    cache, clock = _Cache(), itertools.count(1)

    @functools.wraps(function)
    def recorded(*positional: Any, **keywords: Any) -> Any:
        if _core._is_recording():
            return function(*positional, **keywords)

        key, arrays, objects = _core._flatten(positional, keywords)
        for entry in cache.by_key.get(key, ()):
            results = entry.recording.replay(arrays) if entry.is_valid else None
            if results is not None:
                entry.last_use = next(clock)
                return entry.build(arrays + objects + results)

        result, entry, objects = _record_call(function, positional, keywords)
        entry.last_use = next(clock)
        cache.add(entry, objects)
        return result

    return recorded
