"""What a module of this package shows: the names that NumPy's module of its name has too."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any, NoReturn

from lanewise import _core


def exports(
    names: dict[str, Any],
) -> tuple[list[str], Callable[[], list[str]], Callable[[str], NoReturn]]:
    """`__all__`, `__dir__` and `__getattr__` for the module that has these globals."""
    module = names["__name__"]
    original = module.removeprefix("lanewise.")
    numpy_names = importlib.import_module(original).__all__
    public = sorted(name for name in numpy_names if name in names and name[0] != "_")

    for name in public:
        own = names[name]
        if isinstance(own, _core._Shortcut | _core._UFuncBase) or _is_own_function(own):
            own.__module__ = module
            own.__doc__ = vars(own).get("__doc__") or f"As {original}.{own.__name__}, on a device."

    if "__path__" in names:
        _forget_helpers(names, public)

    def refuse(name: str) -> NoReturn:
        way_out = f": {original}.{name} can run on numpy.asarray(x), on the host"
        raise AttributeError(f"{module} has no {name!r}{way_out if name in numpy_names else ''}")

    return public, lambda: public, refuse


def _is_own_function(given: Any) -> bool:
    return hasattr(given, "__code__") and given.__module__.startswith("lanewise.numpy")


def _forget_helpers(names: dict[str, Any], public: list[str]) -> None:
    """A package has also got what its modules import."""
    for name in [name for name in names if name[0] != "_" and name not in public]:
        del names[name]
