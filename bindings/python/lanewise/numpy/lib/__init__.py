"""The part of numpy.lib that works on arrays."""

from . import stride_tricks as stride_tricks
