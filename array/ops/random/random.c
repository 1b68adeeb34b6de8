// Random arrays, which are maps of their elements' numbers.
#include "array/host_number.h"
#include "array/ops/random/draw.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include "draw_float32.text.h"
#include "draw_float64.text.h"

#include <lanewise/random.h>

#include <inttypes.h>

static lw_status check_kind(lw_dtype dtype, lw_kind kind, lw_kind other_kind, const char *wanted) {
    TRY(dtype_check(dtype));

    const dtype_info *type = dtype_of(dtype);
    if (type->kind == kind || type->kind == other_kind) return LW_OK;
    return FAIL(LW_ERROR_DTYPE, "the dtype is %s, but must be %s", type->name, wanted);
}

lw_array *lw_random_bits(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                         uint64_t seed, const lw_random_options *options) {
    ENTER();
    random_request r = {device, dtype == LW_INFER ? LW_UINT64 : dtype, ndim, shape, seed, options};
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(check_kind(r.dtype, LW_KIND_UNSIGNED, LW_KIND_UNSIGNED, "an unsigned integer type"));

    return draw_bits(&r);
}

// Floats

static lw_status check_floats(const random_request *r) {
    if (!r->device) return fail_earlier();
    return check_kind(r->dtype, LW_KIND_FLOAT, LW_KIND_FLOAT, "a real float type");
}

static lw_function *float_recipe(lw_dtype dtype, const char *name) {
    const char *source = dtype == LW_FLOAT64 ? draw_float64_text : draw_float32_text;
    return RECIPE(source, name, {"T", computed_dtype(dtype)});
}

lw_array *lw_random_uniform(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                            uint64_t seed, const lw_random_options *options) {
    ENTER();
    random_request r = {device, dtype == LW_INFER ? LW_FLOAT64 : dtype, ndim, shape, seed, options};
    TRY_NULL(check_floats(&r));
    if (!is_short_float(r.dtype)) return draw(&r, float_recipe(r.dtype, "uniform"), 0, NULL);

    LW_AUTO(lw_array) *steps = lw_int(2 << dtype_of(r.dtype)->fraction_bits);
    return draw(&r, float_recipe(r.dtype, "coarse_uniform"), 1, &steps);
}

lw_array *lw_random_normal(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                           uint64_t seed, const lw_random_options *options) {
    ENTER();
    random_request r = {device, dtype == LW_INFER ? LW_FLOAT64 : dtype, ndim, shape, seed, options};
    TRY_NULL(check_floats(&r));

    return draw(&r, float_recipe(r.dtype, "normal"), 0, NULL);
}

// Integers

static exact_integer value_count(const dtype_info *type) {
    return (exact_integer)1 << 8 * type->size;
}

static exact_integer least_of(const dtype_info *type) {
    return type->kind == LW_KIND_SIGNED ? -value_count(type) / 2 : 0;
}

static exact_integer greatest_of(const dtype_info *type) {
    return least_of(type) + value_count(type) - 1;
}

// The arguments for WIDE_FORMAT.
#define WIDE_FORMAT "%s%" PRIu64
#define WIDE_PARTS(x) (x) < 0 ? "-" : "", (uint64_t)((x) < 0 ? -(x) : (x))

static lw_status read_bound(lw_array *bound, const char *role, exact_integer *out) {
    host_number number;
    TRY(read_number(bound, role, &number));
    *out = number.whole;
    if (is_integer(bound->dtype)) return LW_OK;
    return FAIL(LW_ERROR_DTYPE, "%s is %s, but must be an integer", role,
                dtype_of(bound->dtype)->name);
}

static lw_status check_range(const dtype_info *type, exact_integer low, exact_integer high,
                             bool endpoint) {
    exact_integer last = endpoint ? high : high - 1;
    char close = endpoint ? ']' : ')';
    if (last < low)
        return FAIL(LW_ERROR_ARGUMENT, "the range [" WIDE_FORMAT ", " WIDE_FORMAT "%c is empty",
                    WIDE_PARTS(low), WIDE_PARTS(high), close);
    if (low < least_of(type) || last > greatest_of(type))
        return FAIL(LW_ERROR_OVERFLOW,
                    "the range [" WIDE_FORMAT ", " WIDE_FORMAT "%c does not fit %s",
                    WIDE_PARTS(low), WIDE_PARTS(high), close, type->name);
    return LW_OK;
}

lw_array *lw_random_integers(lw_device *device, lw_dtype dtype, int32_t ndim, const int64_t *shape,
                             uint64_t seed, lw_array *low, lw_array *high, int32_t endpoint,
                             const lw_random_options *options) {
    ENTER();
    random_request r = {device, dtype == LW_INFER ? LW_INT64 : dtype, ndim, shape, seed, options};
    if (!device || !low || !high) return FAIL_EARLIER_NULL();
    TRY_NULL(check_kind(r.dtype, LW_KIND_SIGNED, LW_KIND_UNSIGNED, "an integer type"));

    exact_integer from, to;
    TRY_NULL(read_bound(low, "`low`", &from));
    TRY_NULL(read_bound(high, "`high`", &to));
    TRY_NULL(check_range(dtype_of(r.dtype), from, to, endpoint != 0));

    LW_AUTO(lw_array) *start = lw_scalar(LW_UINT64, &(uint64_t){(uint64_t)from});
    LW_AUTO(lw_array) *span = lw_scalar(LW_UINT64, &(uint64_t){to - from + (endpoint != 0)});
    return draw_integers(&r, start, span);
}
