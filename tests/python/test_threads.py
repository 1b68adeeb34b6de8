"""Several threads at once, and the GIL."""

import os
import shlex
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lanewise as lw


def in_threads(work, count):
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(work, range(count)))


def test_threads_write_to_slices_of_one_array():
    x = lw.zeros((64, 8), dtype=lw.int64)

    def fill(row):
        x[row] = row
        x[row] += 1
        return x[row].tolist()

    expected = [[row + 1] * 8 for row in range(64)]
    assert in_threads(fill, 64) == x.tolist() == expected


def test_threads_update_one_array_and_lose_nothing():
    x = lw.asarray([0, 1])
    in_threads(lambda _: x.__iadd__(1), 200)
    assert x.tolist() == [200, 201]


def test_threads_write_by_masks_of_their_own_and_lose_nothing():
    x, numbers = lw.zeros(200, dtype=lw.int64), lw.arange(200)

    def mark(i):
        x[numbers == i] = 1
        lw.evaluate(x)

    in_threads(mark, 200)
    assert x.tolist() == [1] * 200


def test_a_write_does_not_wait_for_a_thread_that_waits_for_a_pipe(tmp_path):
    pipe, x = tmp_path / "pipe", lw.asarray([1, 2])
    os.mkfifo(pipe)
    with ThreadPoolExecutor(1) as pool:
        loading = pool.submit(lw.load, pipe)
        with open(pipe, "wb") as file:
            x += 1
            assert x.tolist() == [2, 3] and not loading.done()
            lw.save(file, x)
        assert loading.result().tolist() == [2, 3]


def test_calls_that_only_record_keep_the_gil():
    x = lw.asarray([1, 2, 3])
    x[1:] += x[:-1] * 2
    lw.evaluate(x)
    gate, has_run = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: gate.wait() and has_run.set())

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.set()
        for _ in range(20_000):
            lw.sum(x[1:] * 2 + x[0])
        assert not has_run.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_readers_that_overlap_do_not_keep_a_writer_out(host):
    large, small = lw.zeros(1 << 22, dtype=lw.int64, device=host), lw.asarray([0, 1])
    lw.evaluate(large)
    reading, written = threading.Barrier(4), threading.Event()

    def read():
        lw.evaluate(large + 1)
        reading.wait(60)
        return any(lw.evaluate(large + 1) or written.is_set() for _ in range(2000))

    with ThreadPoolExecutor(3) as pool:
        readers = [pool.submit(read) for _ in range(3)]
        reading.wait(60)
        small += 1
        written.set()
    assert all(reader.result() for reader in readers)


def test_threads_read_one_pending_result_on_their_own_streams():
    pending = lw.asarray([1, 2]) + 1
    found = in_threads(lambda i: (pending.with_stream(lw.Stream()) + i).tolist(), 16)
    assert found == [[2 + i, 3 + i] for i in range(16)]


def test_threads_exchange_one_array():
    x = lw.to_shared(lw.asarray([1, 2]))

    def exchange(i):
        theirs = np.asarray(x) if i % 2 else np.from_dlpack(x, device="cpu")
        return (lw.asarray(theirs, copy=False) + 1).tolist()

    assert in_threads(exchange, 64) == [[2, 3]] * 64


def test_each_thread_gets_its_own_error():
    x = lw.asarray([1])

    def fail(i):
        with pytest.raises(IndexError, match=f"index {i + 1} is"):
            x[i + 1]

    in_threads(fail, 200)


@pytest.mark.parametrize("name", ["device", "stream", "event"])
def test_another_thread_runs_during_a_wait(name):
    stream = lw.Stream()
    wait = {"device": lw, "stream": stream, "event": stream.record()}[name].synchronize
    gate, has_run = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: gate.wait() and has_run.set())

    # From here on a thread loses the GIL only if it gives it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.set()
        assert any(wait() or has_run.is_set() for _ in range(10_000_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.parametrize(
    "call",
    ["(lw.asarray([1]) + 1).tolist()", "lw.Program('lw_kernel void f(float *x) { x[0] = 1; }')"],
    ids=["fused", "raw"],
)
def test_the_gil_is_free_during_a_compile(host, run_python, tmp_path, call):
    """The compiler goes on only once a thread of Python's has answered it."""
    real = next(filter(shutil.which, [os.environ.get("LANEWISE_CC", "cc"), "gcc", "clang"]))
    compiler = tmp_path / "compiler"
    compiler.write_text(f"""#!/bin/sh
        cd {shlex.quote(str(tmp_path))} && if [ -p asking ]; then cat asking >answer; rm asking; fi
        cd - >/dev/null && exec {shlex.quote(real)} "$@"
        """)
    compiler.chmod(0o700)

    source = f"""
        import os, threading

        def answer():
            pipe = os.open("asking", os.O_WRONLY)
            os.write(pipe, b"go on")
            os.close(pipe)

        lw.Device()
        os.mkfifo("asking")
        threading.Thread(target=answer, daemon=True).start()
        {call}
        """
    settings = {"LANEWISE_COMPILE": "always", "LANEWISE_CC": str(compiler)}
    run_python(source, LANEWISE_BACKEND="host", LANEWISE_CACHE_DIR="", **settings)
    assert (tmp_path / "answer").read_text() == "go on"
