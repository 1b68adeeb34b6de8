"""Kernels that one Python process saves serve another, which has no compiler."""

import pytest

import lanewise as lw

WORK = """
    x = lw.asarray([1, 2], dtype=lw.float32)
    print(lw.Function('twice', 'float twice(float x) { return 2 * x; }')(x).tolist())
    print(lw.counters()["saved_kernel_hits"], lw.counters()["compiles"])
    """


def test_a_snippet_that_was_saved_needs_no_compiler(host, run_python, tmp_path):
    folder = f"__import__('pathlib').Path({str(tmp_path / 'kernels')!r})"
    settings = {"LANEWISE_BACKEND": "host", "LANEWISE_CACHE_DIR": ""}

    saving = f"\n    lw.save_kernels({folder}, processors='native')"
    assert run_python(saving + WORK, **settings).splitlines() == ["[2.0, 4.0]", "1 1"]

    using = f"\n    lw.use_saved_kernels({folder})"
    printed = run_python(using + WORK, **settings, PATH="", LANEWISE_CC="")
    assert printed.splitlines() == ["[2.0, 4.0]", "1 0"]


def test_the_folder_cannot_be_chosen_once_a_device_is_open(tmp_path):
    lw.Device()
    with pytest.raises(ValueError, match="before the first device is opened"):
        lw.use_saved_kernels(tmp_path)
