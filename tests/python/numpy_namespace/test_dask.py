"""Dask's arrays, with Lanewise's as their chunks."""

import numpy as np
import pytest

import lanewise as lw

da = pytest.importorskip("dask.array")

ELEMENTS = np.random.default_rng(1).normal(size=(12, 10))

LINES = """
    x + 2 * x.T.T - 1
    x + own
    own * x
    x > own
    np.exp(x) / da.sqrt(abs(x) + 1)
    da.where(x > 0, x, 0).astype("f4")
    da.clip(x, -1, 1).round(1)
    x.sum()
    x.sum(axis=0) + x.prod(axis=0)
    x.mean()
    x.mean(axis=1, keepdims=True)
    x.std()
    x.var(axis=0, ddof=1)
    x.max(axis=0) - x.min()
    x.argmax()
    x.argmin(axis=1)
    (x > 2).any(axis=0) | (x > -2).all()
    da.nanmean(da.where(x > 1, np.nan, x), axis=0)
    da.nanstd(da.where(x > 1, np.nan, x))
    da.nanmax(da.where(x > 1, np.nan, x), axis=1)
    da.nanargmax(da.where(x > 1, np.nan, x), axis=1)
    da.median(x, axis=0)
    da.average(x, axis=0, weights=abs(x))
    da.count_nonzero(x > 0)
    x.cumsum(axis=0)
    da.cumsum(x, axis=1, method="blelloch")
    x[2:9, ::-3]
    x[3]
    x[3, 4]
    x[[7, 1, 1, 4]]
    x[:, None, 2]
    x[x > 0]
    x[x[:, 0] > 0]
    x.vindex[[1, 7], [2, 9]]
    y = x.copy(); y[2:7, 1] = 5; y[y < 0] = 0; y
    x.rechunk((5, 10))
    x.rechunk((12, 1)).rechunk(3)
    x.reshape(3, 4, 10)
    x.ravel()
    da.concatenate([x, x[:3]])
    da.stack([x, -x], axis=1)
    da.block([[x, x], [x, x]])
    da.roll(x, 3, 1) + da.flip(x, 0)
    da.repeat(x, 2, axis=0)
    da.pad(x, 2)
    da.pad(x, 1, mode="edge")
    da.diff(x, axis=0)
    da.tril(x)
    da.diag(x[0])
    da.zeros_like(x) + da.full_like(x, 2)
    x.map_blocks(lambda chunk: chunk - chunk.mean())
    x.map_overlap(lambda chunk: np.roll(chunk, 1, 0) + chunk, depth=1, boundary="reflect")
    x.map_overlap(lambda chunk: np.roll(chunk, 1, 1) + chunk, depth=2, boundary="periodic")
    x.map_overlap(lambda chunk: np.roll(chunk, 1, 1) + chunk, depth=1, boundary=0)
    x.map_overlap(lambda chunk: np.roll(chunk, 1, 1) + chunk, depth=1, boundary="nearest")
    da.lib.stride_tricks.sliding_window_view(x, 3, axis=0).mean(axis=-1)
    da.coarsen(np.sum, x[:, :8], {1: 2})
    da.gradient(x[:10], axis=0)
    x @ x.T
    da.tensordot(x, x, axes=(0, 0))
    da.einsum("ij,kj->ik", x, x)
    da.linalg.norm(x, axis=0)
    da.linalg.svd(x[:, :3].rechunk((4, 3)))[1]
    da.fft.fft(x.rechunk((4, 10)))
    da.histogram(x, bins=4, range=(-2, 2))[0]
    da.bincount(abs(x[0] * 3).astype(int), minlength=9)
    da.isin(x.round(), [0, 1])
    da.topk(x, 2)
    da.apply_along_axis(np.sort, 0, x)
"""


def run(line, elements):
    *statements, last = line.split("; ")
    names = {"np": np, "da": da, "own": elements, "x": da.from_array(elements, chunks=(5, 4))}
    exec("\n".join(statements), names)
    return eval(last, names)


@pytest.mark.parametrize("line", [line.strip() for line in LINES.strip().splitlines()])
def test_an_operation_gives_numpys_values_in_our_array(line):
    lazy, expected = run(line, lw.asarray(ELEMENTS)), run(line, ELEMENTS).compute()
    got = lazy.compute()
    assert isinstance(got, lw.Array) and isinstance(lazy._meta, lw.Array)
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(np.asarray(got), expected, atol=1e-12)
