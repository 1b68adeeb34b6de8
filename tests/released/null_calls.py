#!/usr/bin/env python3
"""Prints the calls of test_null_arguments.c: each function, with NULL for each pointer in turn."""

import re
from collections.abc import Iterator

from headers import Function, read_headers

HANDLE = re.compile(
    r"(?:const )?lw_(array|buffer|device|event|function|kernel|launch|operator|program|reader"
    r"|recording|stream) \*"
)

# Calls that cannot fail, and pointers that may be NULL. The headers say so of each.
NEVER_FAILS = re.compile(
    r".*_(retain|release)|lw_dlpack_(delete.*|mark_copy)"
    r"|lw_error_set|lw_set_interrupt_check|lw_set_wait_hook|lw_plugin_init"
    r"|lw_keep|lw_escape"
)
OPTIONAL = re.compile(
    r"""
    .*\.(options|release|.*pitches|strides|allocator) | (?!lw_device_native).*\.(context|id)
    | lw_device_open.*\.(name|backend) | lw_program_kernel\.signature
    | lw_stream_from_native\.native | lw_save_kernels\.processors
    | lw_(dlpack_device|dtype_field|kernel_parameter)\..* | lw_npy_describe\.(dtype|ndim|shape)
    | lw_histogram_with_edges\.range | lw_i?r?fftn\.lengths
    | lw_reader_(load.*|describe)\.(name|dtype|ndim|shape)
    | lw_kernel_from_native\.signature  # The host refuses this call before it reads that.
    """,
    re.VERBOSE,
)

# Pointers that another call gives, so that their NULL is passed on as a handle's is.
CHAINED = {"backend", "handle", "tensor"}

# These lists receive results, and other results may each be left out.
REQUIRED_OUTPUTS = {"grids", "owner", "parts", "views"}

# The other arguments are good ones, or else pass each check that comes before that of the pointer.
# They are found by "function.parameter", by the parameter's name, or by its type.
ARGUMENTS = {
    "lw_function_create.structs": "&pair",
    "lw_function_create.name": '"first"',
    "lw_dtype_declaration.dtype": "pair",
    "lw_dtype_field.dtype": "pair",
    "lw_zip.dtype": "pair",
    "lw_zip.fields": "(lw_array *[]){array}",
    "lw_dtype_struct.fields": '(lw_field[]){{"a", LW_FLOAT32}}',
    "lw_iinfo.dtype": "LW_INT32",
    "lw_random_bits.dtype": "LW_UINT32",
    "lw_random_integers.dtype": "LW_INT32",
    "lw_map.count": "2",
    "lw_scope_add.release": "free",
    "lw_eval_named.names": '"first"',
    "lw_device_property.name": '"gpu"',
    "lw_device_counter.name": '"launches"',
    "lw_kernel_property.name": '"max_group_size"',
    "lw_operator_find.name": '"sum"',
    "lw_buffer_map.buffer": "shared",
    "lw_array_map.array": "shared_array",
    "lw_buffer_copy.source_offset": "4",
    "backend": '"host"',
    "kind": '"numeric"',
    "path": '"/nonexistent/x.npy"',
    "size": "4",
    "pattern_size": "4",
    "axis": "0",
    "index": "0",
    "indexing": "LW_GRID_IJ",
    "high": "2",
    "lw_random_integers.low": "one",
    "lw_random_integers.high": "one",
    "lw_program_binary.size": "ROOM",
    "lw_broadcast_shapes.ndims": "(int32_t[]){1}",
    **{f"lw_{call}.{end}": "one" for call in ("arange", "linspace") for end in ("start", "stop")},
    "lw_arange.step": "one",
    "lw_recording *": "recording",
    "const lw_recording *": "recording",
    "lw_dtype": "LW_FLOAT32",
    "uint32_t": "0",
    "uint64_t": "0",
    "const char *": '"first"',
    "const char *const *": '(const char *[]){"first"}',
    "const int32_t *": "(int32_t[]){0}",
    "const int64_t *": "(int64_t[]){1}",
    "const int64_t *const *": "(const int64_t *[]){(int64_t[]){1}}",
    "const uint64_t *": "(uint64_t[]){1, 1, 1}",
    "const lw_io *": "&(lw_io){0}",
    "const lw_grid *": "&grid",
    "const lw_bins *": "&(lw_bins){1, 0, 1}",
    "const lw_axis_bins *": "(lw_axis_bins[]){{1, one, one}, {1, one, one}}",
    "const lw_argument *": "&LW_BUFFER(buffer, 0)",
    "lw_array *const *": "(lw_array *[]){array, array}",
    "lw_float_info *": "&(lw_float_info){sizeof(lw_float_info)}",
    "lw_integer_info *": "&(lw_integer_info){sizeof(lw_integer_info)}",
}


def is_optional(function: Function, kind: str, name: str) -> bool:
    is_result = kind == "lw_array **" and name not in REQUIRED_OUTPUTS
    return is_result or bool(OPTIONAL.fullmatch(f"{function.name}.{name}"))


def good_argument(function: Function, kind: str, name: str) -> str:
    if given := ARGUMENTS.get(f"{function.name}.{name}"):
        return given
    if handle := HANDLE.fullmatch(kind):
        return "op" if handle[1] == "operator" else handle[1]
    if kind.endswith("*") and is_optional(function, kind, name):
        return "NULL"
    return ARGUMENTS.get(name) or ARGUMENTS.get(kind) or ("ROOM" if kind.endswith("*") else "1")


def bad_arguments(function: Function, kind: str, name: str) -> Iterator[tuple[str, str]]:
    """The macro that judges each, and the argument."""
    if HANDLE.fullmatch(kind) or (name in CHAINED and not is_optional(function, kind, name)):
        yield "PASSES_ON", "NULL"
    elif kind == "lw_dtype":
        yield "PASSES_ON", "LW_DTYPE_FAILED"
    elif kind.endswith("*") and not is_optional(function, kind, name):
        yield "REFUSES", "NULL"

    if kind == "lw_array *const *":
        yield "PASSES_ON", "(lw_array *[]){NULL, NULL}"


def failure_of(function: Function) -> str:
    if function.result.endswith("*"):
        return "== NULL"
    if function.result == "lw_status":
        return "!= LW_OK"
    return (
        "== 0" if function.result == "uint64_t" or function.name == "lw_device_equal" else "== -1"
    )


def main() -> None:
    headers = (header for header in read_headers() if header.name != "mpi.h")
    for function in (function for header in headers for function in header.functions):
        if NEVER_FAILS.fullmatch(function.name):
            continue

        good = [good_argument(function, *parameter) for parameter in function.parameters]
        for i, parameter in enumerate(function.parameters):
            for macro, bad in bad_arguments(function, *parameter):
                arguments = ", ".join([*good[:i], bad, *good[i + 1 :]])
                print(f"{macro}({function.name}({arguments}) {failure_of(function)});")


if __name__ == "__main__":
    main()
