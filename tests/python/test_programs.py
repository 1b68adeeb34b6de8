"""Raw kernels, portable and native."""

import pytest

import lanewise as lw

SAXPY = """
lw_kernel void saxpy(float *y, const float *x, float a, int64_t n) {
    int64_t i = lw_global_id(0);
    if (i < n) y[i] += a * x[i];
}
"""

NATIVE_FILL = {
    "cuda": "__global__ void fill(int *x) { x[blockIdx.x] = VALUE; }",
    "opencl": "kernel void fill(global int *x) { x[get_group_id(0)] = VALUE; }",
    "host": """
        typedef __UINT64_TYPE__ count;
        void fill(void *const *arguments, count first, count end) {
            for (count i = first; i < end; i++) (*(int **)arguments[0])[i] = VALUE;
        }""",
}


@pytest.fixture(scope="module")
def saxpy():
    return lw.Program(SAXPY).kernel("saxpy")


def test_a_kernel_runs_in_order_with_other_operations(saxpy):
    y = lw.asarray([1, 2, 3], dtype=lw.float32)
    earlier = y * 2
    saxpy(y, earlier, 10, 3, groups=2, group_size=2)
    assert (earlier.tolist(), y.tolist()) == ([2, 4, 6], [21, 42, 63])


def test_a_kernel_has_facts(saxpy):
    assert isinstance(saxpy, lw.Kernel)
    assert 1 <= saxpy.get_property("preferred_group_size") <= saxpy.get_property("max_group_size")


def test_a_launch_is_checked(saxpy):
    x, grid = lw.asarray([1, 2], dtype=lw.float32), {"groups": 1, "group_size": 1}
    with pytest.raises(ValueError, match="4"):
        saxpy(x, x, **grid)
    with pytest.raises(TypeError, match="int64"):
        saxpy(x, lw.asarray([1, 2]), 1, 2, **grid)
    with pytest.raises(ValueError, match="3 axes"):
        saxpy(x, x, 1, 2, groups=(1, 1, 1, 1), group_size=1)
    with pytest.raises(TypeError, match="group_size"):
        saxpy(x, x, 1, 2, groups=1)


def test_templates_structs_and_constant_memory_reach_the_source():
    line = lw.struct_dtype("line", {"slope": lw.int32, "offset": lw.int32})
    source = """
        lw_constant T table[WIDTH];
        lw_kernel void rows(T *out, line f) {
            int64_t row = lw_group_id(1), column = lw_group_id(0);
            out[row * WIDTH + column] = f.slope * table[column] + f.offset * row;
        }"""
    program = lw.Program(source, structs=[line], templates={"T": lw.int64, "WIDTH": 3})
    program.variable("table", lw.int64)[:] = [1, 2, 3]

    out = lw.empty((2, 3), dtype=lw.int64)
    program.kernel("rows")(out, lw.scalar((2, 10), line), groups=(3, 2), group_size=1)
    assert out.tolist() == [[2, 4, 6], [12, 14, 16]]


def test_a_native_program_and_its_binary_run(backend):
    built = lw.Program(NATIVE_FILL[backend], native=True, options=["-DVALUE=7"])
    assert isinstance(built.log, str)
    for program in built, lw.Program.load(built.binary):
        x = lw.asarray([0, 0, 0], dtype=lw.int32)
        program.kernel("fill", "int32_t *x")(x, groups=2, group_size=1)
        assert x.tolist() == [7, 7, 0]


def test_a_compile_error_gives_the_name_and_the_line():
    with pytest.raises(lw.CompileError, match=r"broken\D2"):
        lw.Program("lw_kernel void f(float *x) {\n x[0] = missing; }", name="broken")
