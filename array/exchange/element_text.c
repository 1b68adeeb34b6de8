#include "array/exchange/element_text.h"

#include "array/host_number.h"
#include "core/types/dtype.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS_ROOM = 32 };

static double parse_float(const dtype_info *type, const char *digits) {
    if (type->size > 2) return type->size == 4 ? strtof(digits, NULL) : strtod(digits, NULL);

    double wide = strtod(digits, NULL);
    int exponent = ilogb(fmax(fabs(wide), ldexp(1, 1 - highest_exponent(type))));
    double step = ldexp(1, exponent - type->fraction_bits);
    return rint(wide / step) * step;
}

// The fewest digits that read back as `exact`, or as what it rounds to in `max_digits`.
static void add_float(text *out, const dtype_info *type, double exact, int max_digits) {
    if (!isfinite(exact)) {
        text_format(out, "%s%s", exact < 0 ? "-" : "", isnan(exact) ? "nan" : "inf");
        return;
    }

    char digits[DIGITS_ROOM];
    bool is_limited = max_digits > 0 && max_digits < DBL_DECIMAL_DIG;
    (void)snprintf(digits, sizeof digits, "%.*g", is_limited ? max_digits : DBL_DECIMAL_DIG, exact);
    double rounded = strtod(digits, NULL);

    int decimals = 0;
    for (;; decimals++) {
        (void)snprintf(digits, sizeof digits, "%.*e", decimals, exact);
        if (parse_float(type, digits) == exact || strtod(digits, NULL) == rounded) break;
    }

    int exponent = (int)strtol(strchr(digits, 'e') + 1, NULL, 10);
    if (exponent < -4 || exponent >= 16)
        text_add(out, digits);
    else
        text_format(out, "%.*f", decimals > exponent ? decimals - exponent : 1,
                    strtod(digits, NULL));
}

static void add_number(text *out, lw_dtype dtype, const char *bytes, int max_digits) {
    host_number number = number_at(bytes, dtype);
    switch (dtype_of(dtype)->kind) {
    case LW_KIND_BOOL: text_add(out, number.whole ? "True" : "False"); return;
    case LW_KIND_SIGNED: text_format(out, "%" PRId64, (int64_t)number.whole); return;
    case LW_KIND_UNSIGNED: text_format(out, "%" PRIu64, (uint64_t)number.whole); return;
    default: break;
    }

    const dtype_info *part = dtype_of(part_dtype(dtype));
    add_float(out, part, number.real, max_digits);
    if (!number.is_complex) return;

    if (!signbit(number.imag) || isnan(number.imag)) text_add(out, "+");
    add_float(out, part, number.imag, max_digits);
    text_add(out, "j");
}

// Ends the entry `index` of a list in a struct, and gives the index of the next one to show.
static int32_t step_on(text *out, int32_t index, int32_t count, const lw_text_options *options) {
    if (index + 1 < count) text_add(out, ", ");

    bool is_abridged = options->max_struct_entries > 0 && count > options->max_struct_entries &&
                       count > 2 * EDGE_ENTRIES;
    if (!is_abridged || index + 1 != EDGE_ENTRIES) return index + 1;

    text_add(out, "..., ");
    return count - EDGE_ENTRIES;
}

static void add_field(text *out, lw_field field, const char *bytes,
                      const lw_text_options *options) {
    if (field.length == 0) {
        text_add_element(out, field.dtype, bytes, options);
        return;
    }

    int64_t size = dtype_of(field.dtype)->size;
    text_add(out, "[");
    for (int32_t i = 0; i < field.length; i = step_on(out, i, field.length, options))
        text_add_element(out, field.dtype, bytes + i * size, options);
    text_add(out, "]");
}

void text_add_element(text *out, lw_dtype dtype, const char *bytes,
                      const lw_text_options *options) {
    const dtype_info *type = dtype_of(dtype);
    if (type->kind != LW_KIND_STRUCT) {
        add_number(out, dtype, bytes, options->max_digits);
        return;
    }

    text_add(out, "(");
    for (int32_t i = 0; i < type->field_count; i = step_on(out, i, type->field_count, options))
        add_field(out, type->fields[i], bytes + type->offsets[i], options);
    text_add(out, ")");
}
