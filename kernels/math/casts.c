// Casts. One from or to a type that C lacks is a function, which goes by way of types that C has.
#include "kernels/math/numbers.h"

#include "core/types/dtype.h"

static bool is_float(lw_dtype dtype) {
    return dtype_of(dtype)->kind == LW_KIND_FLOAT;
}

static bool needs_function(lw_dtype from, lw_dtype to) {
    return from != to &&
           (is_short_float(from) || is_short_float(to) || is_complex(to) || is_complex(from));
}

void generate_cast(lw_dtype from, lw_dtype to, text *out) {
    if (needs_function(from, to) || (is_float(from) && is_integer(to)))
        text_format(out, "lw_from_%s_%s", dtype_of(from)->name, dtype_of(to)->name);
    else if (to == LW_BOOL)
        text_add(out, "0 != ");
    else if (from != to)
        text_format(out, "(%s)", dtype_of(to)->c_name);
}

static void add_from_complex(lw_dtype to, text *out) {
    const char *part = dtype_of(part_dtype(to))->c_name;
    if (to == LW_BOOL)
        text_add(out, "(x.real != 0) | (x.imag != 0)");
    else
        text_format(out, "{(%s)x.real, (%s)x.imag}", part, part);
}

// `number` is an expression of the type `from`, which C has.
static void add_from_real(lw_dtype from, const char *number, lw_dtype to, text *out) {
    bool fits_float32 = from == LW_FLOAT32 || dtype_of(from)->size <= 2;

    if (is_complex(to)) {
        text_format(out, "{(%s)%s, 0}", dtype_of(part_dtype(to))->c_name, number);
    } else if (is_short_float(to) && fits_float32) {
        text_format(out, "%s_from_float((float)%s)", dtype_of(to)->c_name, number);
    } else if (is_short_float(to)) {
        text_format(out, "%s_from_float(lw_to_odd_float_%s(%s))", dtype_of(to)->c_name,
                    dtype_of(from)->name, number);
    } else {
        generate_cast(from, to, out);
        text_format(out, "(%s)", number);
    }
}

void generate_cast_function(lw_dtype from, lw_dtype to, text *out) {
    if (!needs_function(from, to)) return;

    text_format(out, "\nLW_FUNCTION %s ", dtype_of(to)->c_name);
    generate_cast(from, to, out);
    text_format(out, "(%s x) {\n", dtype_of(from)->c_name);
    if (is_short_float(from))
        text_format(out, "    float wide = %s_to_float(x);\n", dtype_of(from)->c_name);

    text_format(out, "    %s result = ", dtype_of(to)->c_name);
    if (is_complex(from))
        add_from_complex(to, out);
    else
        add_from_real(computed_dtype(from), is_short_float(from) ? "wide" : "x", to, out);
    text_add(out, ";\n    return result;\n}\n");
}
