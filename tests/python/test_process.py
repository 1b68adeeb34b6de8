"""Importing, forking and exiting, and machines that lack something."""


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


def test_a_child_is_told_of_the_fork_and_its_parent_goes_on(run_python):
    source = """
        import os, sys, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        x = lw.asarray([1, 2]) + 1
        lw.evaluate(x)
        if os.fork() == 0:
            try:
                x.tolist()
            except RuntimeError as error:
                print("fork" in str(error))
            sys.exit()
        print(os.wait()[1], x + 1)
        """
    assert run_python(source) == "True\n0 [3, 4]\n"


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


def test_the_memory_of_the_host_is_exchanged_without_its_backend(beside_host, run_python):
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
    printed = run_python(source, LANEWISE_BACKEND=beside_host.name, LANEWISE_CC="/absent/cc")
    assert printed == "[0 1] [0 1] [0, 1]\n[0, 1] [0, 1]\n[7, 1]\n"
