// What callers may ask about number types: their limits, their kinds, and how they promote.
#include "array/primitives/cast.h"
#include "array/promote.h"
#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/base/text.h"
#include "kernels/math/host_numbers.h"

#include <math.h>
#include <string.h>

// Fills a caller's struct, which starts with its size, from one of this release.
static lw_status give(const void *own, size_t own_size, void *out) {
    if (!out) return FAIL(LW_ERROR_ARGUMENT, "the result is NULL");

    uint32_t size;
    memcpy(&size, out, sizeof size);
    if (size < own_size || size > MAX_OPTIONS_SIZE)
        return FAIL(LW_ERROR_ARGUMENT, "the result's size is %u: set it to sizeof, at least %zu",
                    size, own_size);

    memset(out, 0, size);
    memcpy(out, own, own_size);
    memcpy(out, &size, sizeof size);
    return LW_OK;
}

lw_status lw_finfo(lw_dtype dtype, lw_float_info *out) {
    ENTER();
    TRY(dtype_check(dtype));
    const dtype_info *type = dtype_of(part_dtype(dtype));
    if (type->kind != LW_KIND_FLOAT)
        return FAIL(LW_ERROR_DTYPE, "%s is not a float or complex type", type->name);

    double eps = ldexp(1, -type->fraction_bits);
    double max = ldexp(2 - eps, highest_exponent(type));
    double smallest_normal = ldexp(1, 1 - highest_exponent(type));
    lw_float_info info = {
        .dtype = part_dtype(dtype),
        .bits = 8 * type->size,
        .fraction_bits = type->fraction_bits,
        .eps = eps,
        .min = -max,
        .max = max,
        .smallest_normal = smallest_normal,
    };
    return give(&info, sizeof info, out);
}

lw_status lw_iinfo(lw_dtype dtype, lw_integer_info *out) {
    ENTER();
    TRY(dtype_check(dtype));
    if (!is_integer(dtype))
        return FAIL(LW_ERROR_DTYPE, "%s is not an integer type", dtype_of(dtype)->name);

    lw_integer_info info = {
        .bits = 8 * dtype_of(dtype)->size,
        .min = (int64_t)saturated_integer(dtype, -INFINITY),
        .max = saturated_integer(dtype, INFINITY),
    };
    return give(&info, sizeof info, out);
}

static const struct {
    const char *name;
    lw_kind first, last;
} kind_names[] = {
    {"bool", LW_KIND_BOOL, LW_KIND_BOOL},
    {"signed integer", LW_KIND_SIGNED, LW_KIND_SIGNED},
    {"unsigned integer", LW_KIND_UNSIGNED, LW_KIND_UNSIGNED},
    {"integral", LW_KIND_SIGNED, LW_KIND_UNSIGNED},
    {"real floating", LW_KIND_FLOAT, LW_KIND_FLOAT},
    {"complex floating", LW_KIND_COMPLEX, LW_KIND_COMPLEX},
    {"numeric", LW_KIND_SIGNED, LW_KIND_COMPLEX},
};

int32_t lw_isdtype(lw_dtype dtype, const char *kind) {
    ENTER();
    if (dtype_check(dtype) != LW_OK) return -1;
    if (!kind) return (void)FAIL(LW_ERROR_ARGUMENT, "the kind is NULL"), -1;

    AUTO_TEXT(known);
    lw_kind own = dtype_of(dtype)->kind;
    for (size_t i = 0; i < COUNT_OF(kind_names); i++) {
        if (strcmp(kind_names[i].name, kind) == 0)
            return own >= kind_names[i].first && own <= kind_names[i].last;
        text_add_item(&known, kind_names[i].name);
    }

    (void)FAIL(LW_ERROR_ARGUMENT, "there is no kind \"%s\". There are: %s", kind,
               text_string(&known));
    return -1;
}

int32_t lw_can_cast(lw_dtype from, lw_dtype to) {
    ENTER();
    if (dtype_check(from) != LW_OK || dtype_check(to) != LW_OK) return -1;

    return are_alike(from, to) || (keeps_kind(from, to) && promote_pair(from, to) == to);
}

lw_dtype lw_promote_types(lw_dtype a, lw_dtype b) {
    ENTER();
    if (dtype_check(a) != LW_OK || dtype_check(b) != LW_OK || check_common_type(a, b) != LW_OK)
        return LW_DTYPE_FAILED;

    return a == b ? a : promote_pair(a, b);
}
