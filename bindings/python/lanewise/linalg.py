"""Linear algebra, on the last two axes of an array. The other axes are a batch of matrices."""

from ._linalg import *  # noqa: F403
