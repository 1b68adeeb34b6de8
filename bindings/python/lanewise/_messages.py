"""The library's messages, in which the names of C functions become those of Python's."""

from __future__ import annotations

import re
import sys

_NAMESPACES = "fft", "linalg"

# Where Python's name is not C's without its "lw_".
_RENAMED = {
    "array_field": "a subscript",
    "dtype_struct": "struct_dtype",
    "eval": "formula",
    "get": "a subscript",
    "get_element": "a subscript",
    "histogram_by_edges": "histogram",
    "histogram_with_edges": "histogram",
    "histogramdd_with_edges": "histogramdd",
    "map": "an elementwise function",
    "operator_find": "the name of an operator",
    "replay": "a recorded function",
    "set": "a subscript",
    "to_device": "to_device",
    "update": "an operator in place",
}

_CALL = re.compile(r"lw_(\w+): ")

# A name that stands alone. One in quotes, in a path or before a bracket is the user's text.
_MENTION = re.compile(r"(?<= )lw_(\w+)(?=[,:;.]?(?: |$))")

# The call that a bad index or matrix comes from, which may be any.
_ORIGIN = re.compile(r"(?<= in )lw_(\w+)(?=, which this array comes from)")

# What the library says of the only two kinds of arrays that this package makes read-only.
_READ_ONLY = re.compile("(an element|a view that was made so) is read-only: write to a copy")
_WAY_TO_WRITE = (
    "an element, or memory lent for reading, is read-only: write to the view x[i, ...] or a copy"
)


def _python_name(name: str) -> str | None:
    package = sys.modules["lanewise"]
    owners = [package, *(getattr(package, each, None) for each in _NAMESPACES)]
    is_known = any(callable(getattr(owner, name, None)) for owner in owners)
    return name if is_known else _RENAMED.get(name)


def _origin(call: re.Match[str]) -> str:
    """Only the functions of matrices are sure to be called by their names."""
    return call[1] if hasattr(sys.modules["lanewise.linalg"], call[1]) else "earlier work"


def in_python_terms(message: str, quotes_source: bool) -> str:
    """The call that failed is left out if Python has none like it.

    Source has functions of the same names, so a message that may quote it keeps those.
    """

    def renamed(mention: re.Match[str]) -> str:
        return (_RENAMED.get if quotes_source else _python_name)(mention[1]) or mention[0]

    call = _CALL.match(message)
    name = call and _python_name(call[1])
    cause = _MENTION.sub(renamed, message[call.end() :] if call else message)
    cause = _READ_ONLY.sub(_WAY_TO_WRITE, _ORIGIN.sub(_origin, cause))
    return f"{name}: {cause}" if name and name.isidentifier() else cause
