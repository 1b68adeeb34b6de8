"""Linear algebra, on the last two axes of an array. The other axes are a batch of matrices.

A singular, indefinite or non-finite matrix raises LinAlgError, not at the call, but when a result
that comes from it is read.
"""

from typing import NamedTuple as _NamedTuple

from ._array import Array as _Array
from ._core import LinAlgError as LinAlgError
from ._linalg import *  # noqa: F403


class EigResult(_NamedTuple):
    """What `eig` gives."""

    eigenvalues: _Array
    eigenvectors: _Array


class EighResult(_NamedTuple):
    """What `eigh` gives."""

    eigenvalues: _Array
    eigenvectors: _Array


class LstsqResult(_NamedTuple):
    """What `lstsq` gives."""

    solution: _Array
    residuals: _Array
    rank: _Array
    singular_values: _Array


class LUResult(_NamedTuple):
    """What `lu` gives."""

    P: _Array
    L: _Array
    U: _Array


class QRResult(_NamedTuple):
    """What `qr` gives."""

    Q: _Array
    R: _Array


class SlogdetResult(_NamedTuple):
    """What `slogdet` gives."""

    sign: _Array
    logabsdet: _Array


class SVDResult(_NamedTuple):
    """What `svd` gives."""

    U: _Array
    S: _Array
    Vh: _Array
