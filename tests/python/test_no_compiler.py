"""The host backend where the C compiler is missing or broken. Only a user's own code needs one."""

import shutil

import pytest

BARE = {
    "LANEWISE_BACKEND": "host",
    "LANEWISE_CACHE_DIR": "",
    "LANEWISE_CC": "",
    "LANEWISE_COMPILE": "",
    "PATH": "",
}


@pytest.mark.parametrize(
    "call",
    [
        "lw.Function('twice', 'float twice(float x) { return 2 * x; }')(x).tolist()",
        "lw.reduce(lw.Operator(lw.Function('f', 'float f(float a, float b) { return b; }'), 0), x)"
        ".tolist()",
        "lw.Program('lw_kernel void f(float *x) { x[0] = 1; }')",
    ],
    ids=["function", "operator", "raw"],
)
def test_a_users_code_is_told_what_to_install_and_other_work_goes_on(host, run_python, call):
    source = f"""
        x = lw.asarray([1, 2], dtype=lw.float32)
        try:
            {call}
        except RuntimeError as error:
            print(error)
        print(lw.sum(x * x).tolist())
        """
    *message, total = run_python(source, **BARE).splitlines()
    assert "install gcc or clang and put it on PATH, or name one in LANEWISE_CC" in message[0]
    assert total == "5.0"


@pytest.mark.parametrize("compiler", ["", shutil.which("false")], ids=["missing", "failing"])
def test_hot_kernels_stay_interpreted_and_nothing_is_printed(host, run_python, compiler):
    source = """
        x = lw.arange(100_000)
        for n in range(300):
            assert int(lw.sum(x + n)) == 50_000 * (99_999 + 2 * n)
            assert int(lw.max(lw.cumulative_sum(x - n)[:n + 1])) == -n

        counters = lw.counters()
        assert counters["interpreted_launches"] == counters["launches"] >= 600
        """
    settings = {"LANEWISE_CC": compiler, "LANEWISE_CAPABILITIES": "hot_microseconds=1"}
    assert run_python(source, **BARE | settings) == ""
