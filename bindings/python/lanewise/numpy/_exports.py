"""What a module of this package shows: the names that NumPy's module of its name has too."""

from __future__ import annotations

import importlib
from typing import Any

from lanewise import _core

from ._deferring import deferring

# These are slow to import, and seldom used.
_LATE_MODULES = {"testing": "lanewise.numpy.testing", "typing": "numpy.typing"}


def publish(names: dict[str, Any]) -> None:
    """Gives the module with these globals its `__all__`, `__dir__` and `__getattr__`."""
    module = names["__name__"]
    original = module.removeprefix("lanewise.")
    theirs = importlib.import_module(original)
    numpy_names = theirs.__all__
    public = sorted(name for name in numpy_names if name in names and name[0] != "_")

    for name in public:
        own, counterpart = names[name], getattr(theirs, name)
        if _is_own_function(own) and hasattr(counterpart, "__wrapped__"):  # It dispatches.
            own = names[name] = deferring(own, counterpart)
            own.__name__ = own.__qualname__ = name
        if isinstance(own, _core._Shortcut | _core._UFuncBase) or _is_own_function(own):
            own.__module__ = module
            own.__doc__ = vars(own).get("__doc__") or f"As {original}.{own.__name__}, on a device."

    if "__path__" in names:
        _forget_helpers(names, public)

    def find(name: str) -> Any:
        if module == "lanewise.numpy" and name in _LATE_MODULES:
            return importlib.import_module(_LATE_MODULES[name])

        way_out = f": {original}.{name} can run on numpy.asarray(x), on the host"
        raise AttributeError(f"{module} has no {name!r}{way_out if name in numpy_names else ''}")

    names.update(__all__=public, __dir__=lambda: public, __getattr__=find)


def _is_own_function(given: Any) -> bool:
    return hasattr(given, "__code__") and given.__module__.startswith("lanewise.numpy")


def _forget_helpers(names: dict[str, Any], public: list[str]) -> None:
    """A package has also got what its modules import."""
    for name in [name for name in names if name[0] != "_" and name not in public]:
        del names[name]
