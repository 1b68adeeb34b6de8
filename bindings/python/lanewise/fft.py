"""Discrete Fourier transforms, of any length and along any axes."""

from ._fft import *  # noqa: F403
