"""A backend for einops, which finds it among the subclasses of its own."""

from einops._backends import NumpyBackend

import lanewise.numpy

from ._array import Array


class Backend(NumpyBackend):
    framework_name = "lanewise"

    def __init__(self) -> None:
        self.np = lanewise.numpy

    def is_appropriate_type(self, tensor: object) -> bool:
        return isinstance(tensor, Array)
