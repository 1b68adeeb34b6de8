"""Fourier transforms, with the signatures of numpy.fft."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import lanewise as lw
from lanewise import Array

from ._arguments import ArrayLike, Axes, DeviceLike, Ints, Out, deliver, extents, operand
from ._exports import publish

_Norm = Literal["backward", "ortho", "forward"] | None

# Along one axis


def fft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out = None
) -> Array:
    return deliver(lw.fft.fft(operand(a), n=n, axis=axis, norm=norm), out)


def ifft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out = None
) -> Array:
    return deliver(lw.fft.ifft(operand(a), n=n, axis=axis, norm=norm), out)


def rfft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out = None
) -> Array:
    return deliver(lw.fft.rfft(operand(a), n=n, axis=axis, norm=norm), out)


def irfft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out = None
) -> Array:
    return deliver(lw.fft.irfft(operand(a), n=n, axis=axis, norm=norm), out)


def hfft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out = None
) -> Array:
    return deliver(lw.fft.hfft(operand(a), n=n, axis=axis, norm=norm), out)


def ihfft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Out = None
) -> Array:
    return deliver(lw.fft.ihfft(operand(a), n=n, axis=axis, norm=norm), out)


# Along several


def _along(
    transform: Callable[..., Array], a: ArrayLike, s: Axes, axes: Axes, norm: _Norm, out: Out
) -> Array:
    if axes is None and s is not None:
        axes = range(-len(extents(s)), 0)
    return deliver(transform(operand(a), s=s, axes=axes, norm=norm), out)


def fftn(
    a: ArrayLike, s: Axes = None, axes: Axes = None, norm: _Norm = None, out: Out = None
) -> Array:
    return _along(lw.fft.fftn, a, s, axes, norm, out)


def ifftn(
    a: ArrayLike, s: Axes = None, axes: Axes = None, norm: _Norm = None, out: Out = None
) -> Array:
    return _along(lw.fft.ifftn, a, s, axes, norm, out)


def rfftn(
    a: ArrayLike, s: Axes = None, axes: Axes = None, norm: _Norm = None, out: Out = None
) -> Array:
    return _along(lw.fft.rfftn, a, s, axes, norm, out)


def irfftn(
    a: ArrayLike, s: Axes = None, axes: Axes = None, norm: _Norm = None, out: Out = None
) -> Array:
    return _along(lw.fft.irfftn, a, s, axes, norm, out)


def fft2(
    a: ArrayLike, s: Axes = None, axes: Axes = (-2, -1), norm: _Norm = None, out: Out = None
) -> Array:
    return _along(lw.fft.fftn, a, s, axes, norm, out)


def ifft2(
    a: ArrayLike, s: Axes = None, axes: Axes = (-2, -1), norm: _Norm = None, out: Out = None
) -> Array:
    return _along(lw.fft.ifftn, a, s, axes, norm, out)


def rfft2(
    a: ArrayLike, s: Axes = None, axes: Axes = (-2, -1), norm: _Norm = None, out: Out = None
) -> Array:
    return _along(lw.fft.rfftn, a, s, axes, norm, out)


def irfft2(
    a: ArrayLike, s: Axes = None, axes: Axes = (-2, -1), norm: _Norm = None, out: Out = None
) -> Array:
    return _along(lw.fft.irfftn, a, s, axes, norm, out)


# Frequencies


def fftfreq(n: int, d: float = 1.0, device: DeviceLike = None) -> Array:
    return lw.fft.fftfreq(n, d=float(d), device=device)


def rfftfreq(n: int, d: float = 1.0, device: DeviceLike = None) -> Array:
    return lw.fft.rfftfreq(n, d=float(d), device=device)


def fftshift(x: ArrayLike, axes: Ints | None = None) -> Array:
    return lw.fft.fftshift(operand(x), axes=axes)


def ifftshift(x: ArrayLike, axes: Ints | None = None) -> Array:
    return lw.fft.ifftshift(operand(x), axes=axes)


publish(globals())
