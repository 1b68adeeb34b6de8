"""Importing, forking and exiting, and machines that lack something."""

import os

import pytest


def test_importing_opens_no_device_and_needs_no_numpy(run_python):
    source = """
        import re, sys
        plugins = re.findall(r"lanewise-\\w+[.]so", open("/proc/self/maps").read())
        print("numpy" in sys.modules, plugins)
        sys.modules["numpy"] = None
        print(lw.asarray([1, 2]) + 1, lw.asarray(b"a").tolist())
        """
    assert run_python(source) == "False []\n[2, 3] [97]\n"


def test_exiting_with_everything_alive_is_silent(run_python):
    source = """
        import numpy as np
        stream = lw.Stream()
        x = lw.asarray([1, 2], device=stream.device)
        running, pending = x + 1, x * x
        lw.evaluate(running)
        event = stream.record()
        borrowed = lw.asarray(np.arange(3), copy=False)
        lent = np.asarray(lw.to_shared(x)), np.from_dlpack(x, device="cpu"), x.__dlpack__()
        kernel = lw.Program("lw_kernel void f(float *x) { x[0] = 1; }").kernel("f")
        cycle = [lw.asarray(np.asarray(lw.to_shared(x)), copy=False)]
        cycle.append(cycle)
        """
    assert run_python(source) == ""


def test_a_pool_of_forked_workers_takes_and_gives_arrays(run_python):
    source = """
        import multiprocessing, warnings
        warnings.simplefilter("ignore", DeprecationWarning)

        def add_one(x):
            return x + 1, str(x.device)

        x = lw.asarray([1, 2]) + 1
        lw.evaluate(x)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            for y, place in pool.map_async(add_one, [x, x]).get(100):
                print(y, place)
        """
    assert run_python(source) == "[3, 4] host:0\n" * 2


def test_a_child_finds_arrays_whole_that_another_thread_was_writing(run_python):
    source = """
        import os, threading, warnings
        import numpy as np
        warnings.simplefilter("ignore", DeprecationWarning)
        x = lw.zeros(1 << 20, dtype=lw.int32)
        has_begun, is_over = threading.Event(), threading.Event()

        def count():
            while not is_over.is_set():
                x[1:] += 1
                lw.sum(x).tolist()
                has_begun.set()

        thread = threading.Thread(target=count)
        thread.start()
        has_begun.wait()
        statuses = set()
        for _ in range(20):
            if os.fork() == 0:
                os._exit(int(np.ptp(np.asarray(x)[1:])))
            statuses.add(os.wait()[1])
        is_over.set()
        print(statuses)
        """
    assert run_python(source, LANEWISE_BACKEND="host") == "{0}\n"


def test_a_fork_does_not_wait_for_a_thread_that_waits_for_a_pipe(run_python, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    source = f"""
        import os, threading, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        x, y = lw.zeros(1 << 20), lw.zeros(2)
        threading.Thread(target=lambda: lw.save("{tmp_path}/pipe", x)).start()
        with open("{tmp_path}/pipe", "rb") as pipe:
            pipe.read(1)
            threading.Thread(target=y.__setitem__, args=(0, 1)).start()
            if os.fork() == 0:
                y[1] = 7
                os._exit(int(y[1]))
            print(os.waitstatus_to_exitcode(os.wait()[1]))
            pipe.read()
        """
    assert run_python(source, LANEWISE_BACKEND="host") == "7\n"


def test_a_child_is_told_of_a_device_that_it_has_lost(beside_host, run_python):
    source = """
        import os, sys, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        x = lw.asarray([1, 2]) + 1
        lw.evaluate(x)
        if os.fork() == 0:
            try:
                x.tolist()
            except RuntimeError as error:
                print("fork" in str(error), lw.asarray([1]).device)
            sys.exit()
        print(os.wait()[1], x + 1)
        """
    assert run_python(source) == "True host:0\n0 [3, 4]\n"


def test_ctrl_c_ends_a_kernel_of_hours_and_work_goes_on(host, run_python):
    source = """
        import os, pytest, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        x = lw.asarray([7.0])
        for delay in 0.05, 1:
            threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT)).start()
            with pytest.raises(KeyboardInterrupt):
                x += lw.sum(lw.sin(lw.arange(1e12)))
            print(x)
        """
    assert run_python(source, LANEWISE_BACKEND="host") == "[7.0]\n" * 2


def test_ctrl_c_leaves_numpys_memory_as_it_was(host, run_python):
    source = """
        import numpy as np, os, pytest, signal, threading
        settled = lw.Function("f", "float f(float x) { while (x > 1) x = x / 2 + 1; return x; }")
        lent = np.full(2, 7, "f4")
        x = lw.asarray(lent, copy=False)
        endless = settled(lw.asarray(np.float32([0, 2])))

        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            x[...] = endless
        print(lent)
        """
    assert run_python(source, LANEWISE_BACKEND="host") == "[7. 7.]\n"


def test_a_write_neither_waits_for_another_threads_save_nor_tears_it(run_python):
    source = """
        import io, threading
        x = lw.ones(1 << 23, dtype="int32")
        is_saving, may_end = threading.Event(), threading.Event()

        class SlowFile(io.BytesIO):
            def write(self, data):
                if self.tell() > 0:
                    is_saving.set()
                    may_end.wait()
                return super().write(data)

        file = SlowFile()
        saving = threading.Thread(target=lw.save, args=(file, x))
        saving.start()
        is_saving.wait()
        x += 1
        print(x[-1])
        may_end.set()
        saving.join()
        print(lw.max(lw.load(io.BytesIO(file.getvalue()))))
        """
    assert run_python(source) == "2\n1\n"


def test_a_terminals_ctrl_c_during_a_compile_is_for_the_handler_to_judge(host, run_python):
    source = """
        import os, pytest, signal, threading
        os.setsid()
        os.mkfifo("late.h")

        def compile_with_ctrl_c():
            def press():
                ends.append(open("late.h", "w"))  # Returns once the compiler reads it.
                os.killpg(0, signal.SIGINT)

            threading.Thread(target=press).start()
            source = "lw_kernel void f(float *x) { x[0] = 1; }"
            return lw.Program(source, options=["-includelate.h"])

        def go_on(*_):
            print(lw.asarray([1]) + 1)
            ends.pop().close()

        ends = []
        signal.signal(signal.SIGINT, go_on)
        compile_with_ctrl_c().kernel("f")

        signal.signal(signal.SIGINT, signal.default_int_handler)
        with pytest.raises(KeyboardInterrupt):
            compile_with_ctrl_c()
        """
    assert run_python(source, LANEWISE_BACKEND="host") == "[2]\n"


SIGNALLING_COMPILER = """#!/bin/sh
if mv armed taken 2>/dev/null; then
    kill -USR1 "$(cat taken)"
    while [ ! -e begun ]; do sleep 0.01; done
fi
exec cc "$@"
"""


@pytest.mark.parametrize(("work", "last"), [("pass", 3.0), ("x[1:] += x[:-1]", 5.0)])
def test_a_read_goes_on_after_a_handler_has_read_another_array(
    host, run_python, tmp_path, work, last
):
    compiler = tmp_path / "signalling-cc"
    compiler.write_text(SIGNALLING_COMPILER)
    compiler.chmod(0o755)
    source = f"""
        import os, pathlib, signal

        def read_another(*_):
            pathlib.Path("begun").touch()
            print((y + 1).tolist())

        signal.signal(signal.SIGUSR1, read_another)
        x, y = lw.asarray([1.0, 2.0, 3.0]), lw.asarray([1, 2])
        (y + 1).tolist()

        table = x[:, None] * x
        {work}
        pathlib.Path("armed").write_text(str(os.getpid()))
        print(table.tolist()[1], x.tolist()[2])
        """
    settings = {"LANEWISE_COMPILE": "always", "LANEWISE_CC": str(compiler)}
    printed = run_python(source, LANEWISE_BACKEND="host", LANEWISE_CACHE_DIR="cache", **settings)
    assert printed == f"[2, 3]\n[2.0, 4.0, 6.0] {last}\n"


def test_a_child_of_a_parent_that_only_imported_works(run_python):
    source = """
        import os
        if os.fork() == 0:
            print(lw.asarray([1, 2]) + 1)
        else:
            print(os.wait()[1])
        """
    assert run_python(source) == "[2, 3]\n0\n"


def test_without_float64_the_defaults_are_single(run_python):
    source = """
        import numpy as np, pytest
        info = lw.__array_namespace_info__()
        assert info.default_dtypes()["real floating"] is lw.float32
        assert not {"float64", "complex128"} & set(info.dtypes())
        assert lw.asarray([1j]).dtype is lw.complex64

        for x in (
            lw.asarray([0.5]), lw.zeros(1), lw.full(1, 0.5), lw.arange(0.5), lw.linspace(0, 1, 2),
            lw.eye(1), lw.random_uniform(1, seed=0), lw.asarray(np.ones(1), dtype=lw.float32),
        ):
            assert x.dtype is lw.float32, x
        print(lw.asarray([0.5]) * 0.2)

        for make in lambda: lw.asarray(np.ones(1)), lambda: lw.zeros(1, dtype=lw.float64):
            with pytest.raises((TypeError, NotImplementedError), match="float64"):
                make()
        """
    assert run_python(source, LANEWISE_CAPABILITIES="float64=0") == "[0.1]\n"


def test_the_memory_of_the_host_is_exchanged_without_its_backend(beside_host, run_python, tmp_path):
    source = """
        import numpy as np, pickle

        class Tensor:
            def __dlpack_device__(self):
                return (1, 0)

            def __dlpack__(self, **options):
                return np.arange(2).__dlpack__(**options)

        assert "host:0" not in map(str, lw.devices())
        x = lw.asarray(np.arange(2))
        print(np.asarray(x), np.from_dlpack(x, device="cpu"), pickle.loads(pickle.dumps(x)))
        print(lw.asarray(Tensor()), lw.from_dlpack(Tensor(), device=x.device))

        shared = lw.to_shared(x)
        np.from_dlpack(shared, device="cpu", copy=False)[0] = 7
        np.from_dlpack(shared, device="cpu", copy=True)[1] = 8
        print(shared)
        """
    (tmp_path / "lanewise-host.so").touch()
    plugins = f"{tmp_path}:{os.environ.get('LANEWISE_PLUGIN_PATH', '')}"
    printed = run_python(source, LANEWISE_BACKEND=beside_host.name, LANEWISE_PLUGIN_PATH=plugins)
    assert printed == "[0 1] [0 1] [0, 1]\n[0, 1] [0, 1]\n[7, 1]\n"


def test_a_child_is_told_of_an_archive_that_was_being_read(host, run_python):
    source = """
        import io, os, pytest, threading, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        is_reading, may_end = threading.Event(), threading.Event()

        class SlowFile(io.BytesIO):
            def seek(self, *place):
                if threading.current_thread() is not threading.main_thread():
                    is_reading.set()
                    may_end.wait()
                return super().seek(*place)

        saved = io.BytesIO()
        lw.savez(saved, a=[1])
        archive = lw.load(SlowFile(saved.getvalue()))
        threading.Thread(target=archive.get, args=["a"]).start()
        is_reading.wait()
        if os.fork() == 0:
            with pytest.raises(RuntimeError, match="open it again"):
                archive["a"]
            os._exit(0)
        may_end.set()
        print(os.wait()[1])
        """
    assert run_python(source, LANEWISE_BACKEND="host") == "0\n"
