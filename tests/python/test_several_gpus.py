"""A machine with several GPUs, which the mock CUDA driver pretends to be."""

import os
from pathlib import Path

import pytest

MOCK = Path(os.environ.get("LANEWISE_PLUGIN_PATH", "")).parent / "tests/backends/mock/libcuda.so.1"


@pytest.mark.skipif(not MOCK.exists(), reason="the mock CUDA driver is not built")
def test_a_pointer_is_imported_on_its_own_gpu_though_the_others_reach_it_or_are_taken(run_python):
    source = f"""
        import ctypes, types

        # The first fields of mock_state: the last two are device_count and taken_devices.
        mock = (ctypes.c_int * 4).in_dll(ctypes.CDLL({str(MOCK)!r}), "mock")
        mock[2:] = 3, 0b010

        x = lw.asarray([1, 2], device="cuda:2")
        other = types.SimpleNamespace(__cuda_array_interface__=x.__cuda_array_interface__)
        print(lw.asarray(other).device.name)
    """
    assert run_python(source) == "cuda:2\n"
