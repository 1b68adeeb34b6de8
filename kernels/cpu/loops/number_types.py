"""The number types, and their device code as kernels/math/numbers.c and casts.c assemble it."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


@dataclass(frozen=True)
class Number:
    name: str
    c_name: str
    size: int

    @property
    def constant(self) -> str:
        return f"LW_{self.name.upper()}"


BOOL = Number("bool", "uint8_t", 1)
SIGNED = [Number(f"int{8 * size}", f"int{8 * size}_t", size) for size in (1, 2, 4, 8)]
UNSIGNED = [Number(f"u{each.name}", f"u{each.c_name}", each.size) for each in SIGNED]
FLOAT32, FLOAT64 = Number("float32", "float", 4), Number("float64", "double", 8)
SHORT_FLOATS = [Number("float16", "lw_float16", 2), Number("bfloat16", "lw_bfloat16", 2)]
PARTS = {
    Number("complex64", "lw_complex64", 8): FLOAT32,
    Number("complex128", "lw_complex128", 16): FLOAT64,
}

INTEGERS = [*SIGNED, *UNSIGNED]
FLOATS = [FLOAT32, FLOAT64, *SHORT_FLOATS]
COMPLEX = list(PARTS)
REALS = [BOOL, *INTEGERS, *FLOATS]
NUMBERS = [*REALS, *COMPLEX]

# What every file of loops starts with.
PREAMBLE = """\
#include "backends/host/prelude.h"
#include "kernels/cpu/loops/definitions.h"
#include "kernels/math/device/functions.h"
#include "kernels/source/device/rounding.h"
#define WIDTH 32
#include "kernels/source/device/elementary/all.h"
#define WIDTH 64
#include "kernels/source/device/elementary/all.h"
"""
ELEMENTARY_FILES = sorted(map(str, (ROOT / "kernels/source/device/elementary").glob("*.h")))


def with_macros(macros: dict[str, str], body: str) -> str:
    definitions = "".join(f"#define {name} {value}\n" for name, value in macros.items())
    return definitions + body + "".join(f"#undef {name.partition('(')[0]}\n" for name in macros)


def device_files(dtype: Number) -> list[str]:
    if dtype in COMPLEX:
        names = ["complex_numbers"]
    elif dtype in SHORT_FLOATS:
        names = ["short_floats"]
    else:
        kind = "booleans" if dtype == BOOL else "floats" if dtype in FLOATS else "integers"
        names = ["comparisons", kind]
    return [f"kernels/math/device/{name}.h" for name in names]


def device_code(dtype: Number) -> str:
    """Defines the type's `lw_NAME_DTYPE`."""
    macros = {"T": dtype.c_name, "NAME(function)": f"lw_##function##_{dtype.name}"}
    if dtype in COMPLEX:
        macros |= {"R": PARTS[dtype].c_name, "R_BITS": str(4 * dtype.size)}
    elif dtype in SHORT_FLOATS:
        macros["WIDEN"] = f"{dtype.c_name}_to_float"
    else:
        macros |= {"U": "uint64_t" if dtype.size == 8 else "uint32_t", "USES_FLOAT64": "1"}
    return with_macros(macros, "".join(f'#include "{file}"\n' for file in device_files(dtype)))


def cast(source: Number, target: Number, x: str) -> str:
    """An initialiser of the type `target`, from the expression `x`."""
    if source == target:
        return x
    if source in SHORT_FLOATS:
        return cast(FLOAT32, target, f"{source.c_name}_to_float({x})")
    if target in COMPLEX:
        return f"{{{x}.real, {x}.imag}}" if source in COMPLEX else f"{{{x}, 0}}"
    if target == BOOL:
        return f"({x}.real != 0) | ({x}.imag != 0)" if source in COMPLEX else f"{x} != 0"
    if target in SHORT_FLOATS:
        fits_float32 = source == FLOAT32 or source.size <= 2
        wide = x if fits_float32 else f"lw_to_odd_float_{source.name}({x})"
        return f"{target.c_name}_from_float({wide})"
    if source in FLOATS and target in INTEGERS:
        return f"lw_from_{source.name}_{target.name}({x})"
    return x
