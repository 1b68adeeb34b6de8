// lw_arange and lw_linspace.
#include "array/host_number.h"
#include "array/ops/create/ramp.h"
#include "array/primitives/gather.h"
#include "array/promote.h"
#include "core/base/error.h"
#include "core/device/device.h"
#include "core/types/dtype.h"

#include <lanewise/create.h>
#include <lanewise/elementwise.h>

#include <inttypes.h>
#include <math.h>

typedef struct range {
    host_number start, stop, step;
} range;

static bool is_whole(const range *given) {
    return given->start.is_whole && given->stop.is_whole && given->step.is_whole;
}

static bool is_inexact(lw_dtype dtype) {
    return dtype_of(dtype)->kind == LW_KIND_FLOAT || is_complex(dtype);
}

static lw_status check_ends(const host_number *start, const host_number *stop) {
    const double parts[] = {start->real, start->imag, stop->real, stop->imag};
    for (int i = 0; i < 4; i++)
        if (!isfinite(parts[i]))
            return FAIL(LW_ERROR_ARGUMENT, "the start and the stop must be finite, unlike %g",
                        parts[i]);
    return LW_OK;
}

static lw_status read_range(lw_array *start, lw_array *stop, lw_array *step, range *out) {
    TRY(read_number(start, "the start", &out->start));
    TRY(read_number(stop, "the stop", &out->stop));
    TRY(read_number(step, "the step", &out->step));

    if (out->start.is_complex || out->stop.is_complex || out->step.is_complex)
        return FAIL(LW_ERROR_DTYPE, "a range takes real numbers: lw_linspace takes complex ones");
    if (out->step.real == 0 || isnan(out->step.real))
        return FAIL(LW_ERROR_ARGUMENT, "the step cannot be %g", out->step.real);
    return check_ends(&out->start, &out->stop);
}

static exact_integer whole_length(const range *given) {
    int sign = given->step.whole < 0 ? -1 : 1;
    exact_integer span = sign * (given->stop.whole - given->start.whole);
    return span > 0 ? (span - 1) / (sign * given->step.whole) + 1 : 0;
}

// The start counts even where the quotient is too small for a float64.
static double float_length(const range *given) {
    double span = given->stop.real - given->start.real;
    if (span == 0 || (span < 0) != (given->step.real < 0)) return 0;

    return fmax(ceil(span / given->step.real), 1);
}

static lw_status measure(const range *given, int64_t *count) {
    double length = is_whole(given) ? (double)whole_length(given) : float_length(given);
    if (length >= 0x1p62)
        return FAIL(LW_ERROR_OVERFLOW, "a range of %g elements is too long: take a larger step",
                    length);

    *count = is_whole(given) ? (int64_t)whole_length(given) : (int64_t)length;
    return LW_OK;
}

// An integer within the range of int64 or uint64 as a scalar of `dtype`, which it must fit.
static lw_array *fitted(exact_integer whole, lw_dtype dtype) {
    LW_AUTO(lw_array) *weak = whole < 0 ? lw_int((int64_t)whole) : lw_uint((uint64_t)whole);
    return weak ? weak_as(weak, dtype) : NULL;
}

// The step and the products may wrap. The elements are right nonetheless, since they all fit.
static lw_array *integer_range(lw_device *device, lw_dtype dtype, const range *given,
                               int64_t count) {
    if (count == 0) return lw_empty(device, dtype, 1, &count);

    LW_AUTO(lw_array) *start = fitted(given->start.whole, dtype);
    LW_AUTO(lw_array) *last = fitted(given->start.whole + (count - 1) * given->step.whole, dtype);
    if (!start || !last) return NULL;

    LW_AUTO(lw_array) *step = lw_scalar(dtype, &(uint64_t){(uint64_t)given->step.whole});
    LW_AUTO(lw_array) *indices = lw_iota(device, place_dtype(count), count);
    LW_AUTO(lw_array) *wrapped = lw_astype(indices, dtype);
    LW_AUTO(lw_array) *covered = lw_multiply(wrapped, step);
    return lw_add(covered, start);
}

lw_array *lw_arange(lw_device *device, lw_dtype dtype, lw_array *start, lw_array *stop,
                    lw_array *step) {
    ENTER();
    range given;
    int64_t count;
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(read_range(start, stop, step, &given));
    TRY_NULL(measure(&given, &count));

    if (dtype == LW_INFER) dtype = is_whole(&given) ? LW_INT64 : LW_FLOAT64;
    TRY_NULL(check_new_array(device, dtype, 1, &count, &(layout){0}));
    if (is_integer(dtype) && is_whole(&given)) return integer_range(device, dtype, &given, count);
    if (!is_inexact(dtype))
        return FAIL_NULL(LW_ERROR_DTYPE,
                         "a range of %s cannot be of %s: make one of floats, and cast it",
                         is_whole(&given) ? "integers" : "floats", dtype_of(dtype)->name);

    LW_AUTO(lw_array) *elements =
        ramp_elements(device, &(ramp){given.start.real, given.step.real, count});
    return lw_astype(elements, dtype);
}

// `count` elements from `start`, of which the one at index `intervals`, if any, is `stop`.
static lw_array *spaced(lw_device *device, double start, double stop, int64_t count,
                        int64_t intervals) {
    if (isinf(stop - start)) {
        LW_AUTO(lw_array) *halves = spaced(device, start / 2, stop / 2, count, intervals);
        return lw_add(halves, halves);
    }

    LW_AUTO(lw_array) *elements =
        ramp_elements(device, &(ramp){start, (stop - start) / (double)intervals, count});
    return with_element(elements, intervals, stop);
}

static lw_status check_spaced_dtype(lw_device *device, lw_dtype dtype, bool has_imag) {
    // An element that is rounded to float32 first may come out as another integer.
    if (is_integer(dtype) && !device_capabilities(device)->float64)
        return FAIL(LW_ERROR_UNSUPPORTED,
                    "%s has no float64, which evenly spaced integers need: use arange",
                    lw_device_name(device));
    if (has_imag ? is_complex(dtype) : is_inexact(dtype) || is_integer(dtype)) return LW_OK;

    return FAIL(LW_ERROR_DTYPE, "the elements are %s, not %s: cast them if that is meant",
                has_imag ? "complex" : "numbers", dtype_of(dtype)->name);
}

lw_array *lw_linspace(lw_device *device, lw_dtype dtype, lw_array *start, lw_array *stop,
                      int64_t count, int32_t endpoint) {
    ENTER();
    host_number from;
    host_number to;
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(read_number(start, "the start", &from));
    TRY_NULL(read_number(stop, "the stop", &to));
    TRY_NULL(check_ends(&from, &to));

    bool has_imag = from.is_complex || to.is_complex;
    if (dtype == LW_INFER) dtype = has_imag ? LW_COMPLEX128 : LW_FLOAT64;
    TRY_NULL(check_new_array(device, dtype, 1, &count, &(layout){0}));
    TRY_NULL(check_spaced_dtype(device, dtype, has_imag));
    if (count == 0) return lw_empty(device, dtype, 1, &count);

    int64_t intervals = endpoint && count > 1 ? count - 1 : count;
    LW_AUTO(lw_array) *real = spaced(device, from.real, to.real, count, intervals);
    LW_AUTO(lw_array) *rounded = is_integer(dtype) ? lw_floor(real) : lw_array_retain(real);
    if (!has_imag) return lw_astype(rounded, dtype);

    LW_AUTO(lw_array) *imag = spaced(device, from.imag, to.imag, count, intervals);
    LW_AUTO(lw_array) *elements = lw_make_complex(real, imag);
    return lw_astype(elements, dtype);
}
