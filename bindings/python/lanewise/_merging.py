"""Methods in Python for the extension's types."""

from typing import TypeVar, cast

_Class = TypeVar("_Class", bound=type)


def merged_into_base(methods: _Class) -> _Class:
    """The base, with all that the class defines. A subclass's objects would be slower."""
    base = methods.__mro__[1]
    for name, value in vars(methods).items():
        if name != "__slots__":
            setattr(base, name, value)
    return cast(_Class, base)
