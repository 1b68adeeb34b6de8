"""Dask's arrays, with Lanewise's as their chunks."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lanewise as lw

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")

EXAMPLE = Path(__file__).parents[3] / "docs/examples/larger_than_memory.py"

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
    assert isinstance(got, lw.Array)
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(np.asarray(got), expected, atol=1e-12)


def test_the_backend_makes_chunks_of_our_type():
    with dask.config.set({"array.backend": "lanewise"}):
        made = [
            da.ones(7, chunks=3) + da.full(7, 2.0, chunks=3) + da.zeros(7, chunks=3),
            da.arange(7, chunks=3),
            da.empty(7, chunks=3),
            da.random.normal(size=7, chunks=3),
            da.random.default_rng(1).random(7, chunks=3),
        ]
    made.append(da.arange(8, chunks=3).to_backend("lanewise"))

    assert {type(each._meta) for each in made} == set(map(type, dask.compute(*made))) == {lw.Array}
    assert made[0].compute().tolist() == [3] * 7
    assert len(set(made[4].compute().tolist())) == 7
    assert type(made[1].to_backend("numpy").compute()) is np.ndarray


@pytest.mark.parametrize("first", ["dask.array", "lanewise"])
def test_it_is_a_chunk_type_whichever_is_imported_first(first):
    source = f"import {first}, dask.array as da, lanewise as lw; "
    source += "assert (da.ones(2) + lw.ones(2)).compute().tolist() == [2, 2]"
    subprocess.run([sys.executable, "-c", source], check=True)


def test_dask_alone_does_not_import_lanewise():
    source = (
        "import dask.array as da, sys; da.ones(2).compute(); sys.exit('lanewise' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", source], check=True)


def test_an_array_of_ours_takes_no_lazy_indices():
    with pytest.raises(TypeError, match="asarray"):
        np.take(lw.ones(3), da.arange(2))


def test_a_size_is_that_of_the_elements_held():
    x = lw.zeros((100, 10))
    assert dask.sizeof.sizeof(x) == 8000
    assert dask.sizeof.sizeof(lw.broadcast_to(x[0], (100, 10))) == 80


def test_a_token_follows_from_the_elements_alone(run_python):
    x = lw.reshape(lw.arange(6.0), (2, 3))
    token = dask.tokenize.tokenize(x)
    source = "import dask.array as da, dask; x = lw.asarray([[0.0, 3], [1, 4], [2, 5]]).T\n"
    assert run_python(source + "print(dask.tokenize.tokenize(x))").strip() == token

    others = [x + 1, lw.ravel(x), lw.view_as(x, "i8"), np.asarray(x)]
    assert token not in map(dask.tokenize.tokenize, others)


@pytest.mark.parametrize("scheduler", ["synchronous", "threads"])
def test_the_result_of_a_task_is_evaluated(scheduler):
    result = dask.delayed(lambda: {"total": lw.sum(lw.arange(9) * 2)})().compute(
        scheduler=scheduler
    )
    launches = lw.counters()["launches"]
    lw.evaluate(result["total"])
    assert lw.counters()["launches"] == launches and result["total"] == 72


def test_a_result_may_refer_to_itself():
    def loop():
        result = []
        result.append(result)
        return result

    result = dask.delayed(loop)().compute()
    assert result[0] is result


def test_a_computation_leaves_the_callback_for_others():
    count = dask.delayed(lambda: len(dask.callbacks.Callback.active))()
    assert count.compute() == 1


def test_the_elements_travel_beside_a_pickle():
    protocol = pytest.importorskip("distributed.protocol")
    x = lw.reshape(lw.arange(30000.0), (100, 300)).T
    header, frames = protocol.serialize(x)
    assert [memoryview(each).nbytes for each in frames[1:]] == [x.nbytes]

    for copy in protocol.deserialize(header, frames), pickle.loads(pickle.dumps(x, 5)):
        assert copy.strides == x.strides and lw.all(copy == x)


ONLY_LOOPBACK = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.bind") and isinstance(arguments[1], tuple):
        if arguments[1][0] != "127.0.0.1":
            os.write(1, f"{event} {arguments[1]}".encode())
            raise RuntimeError("the example left the loopback interface")

sys.addaudithook(watch)
"""


@pytest.mark.skipif(not EXAMPLE.exists(), reason="the manual is not beside the tests")
def test_a_cluster_on_loopback_outlives_a_worker_and_the_pools_limit(tmp_path):
    pytest.importorskip("distributed")
    (tmp_path / "sitecustomize.py").write_text(ONLY_LOOPBACK)
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    printed = subprocess.check_output(
        [sys.executable, EXAMPLE], env=environment, text=True, timeout=200
    )
    assert printed.splitlines() == [
        "1024 MiB, with 128 MiB for each of 2 workers",
        "killed a worker",
        "mean 0.500, deviation 0.289, as Array",
    ]
