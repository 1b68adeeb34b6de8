// The public transforms, which check their arguments and bring their input to size.
#include "array/axes.h"
#include "array/ops/fft/terms.h"
#include "array/ops/fft/transform.h"
#include "array/primitives/cast.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/fft.h>
#include <lanewise/view.h>

#include <inttypes.h>
#include <math.h>

// As the caller gave it.
typedef struct request {
    transform_kind kind;
    int32_t axis_count;
    const int32_t *axes;
    const int64_t *lengths;
    lw_fft_norm norm;

    // The kind's direction is swapped, by conjugating whichever side is complex.
    bool is_hermitian;
} request;

typedef struct sized_transform {
    transform plan;
    layout input, result; // Their shapes.
} sized_transform;

static lw_status choose_dtype(lw_dtype given, transform *plan) {
    if (given >= END_OF_NUMBERS)
        return FAIL(LW_ERROR_DTYPE, "the struct %s is no number: take a field",
                    dtype_of(given)->name);
    if (plan->kind == REAL_FORWARD && is_complex(given))
        return FAIL(LW_ERROR_DTYPE,
                    "the signal must be real, not %s: take its real part, or use lw_fft",
                    dtype_of(given)->name);

    plan->dtype = part_dtype(computed_dtype(given)) == LW_FLOAT32 ? LW_COMPLEX64 : LW_COMPLEX128;
    return LW_OK;
}

// Gives the length along an axis of x, and the extents that follow from it.
static lw_status choose_length(int64_t given, int32_t axis, bool is_halved, sized_transform *out,
                               int64_t *length) {
    int64_t extent = out->input.shape[axis];
    int64_t whole = is_halved && is_inverse(&out->plan) ? 2 * (extent - 1) : extent;
    *length = given == LW_FFT_WHOLE ? whole : given;
    if (*length < 1 && given == LW_FFT_WHOLE)
        return FAIL(LW_ERROR_ARGUMENT,
                    "axis %d has extent %" PRId64 ", which leaves no signal: give a length", axis,
                    extent);
    if (*length < 1)
        return FAIL(LW_ERROR_ARGUMENT, "the length along axis %d must be at least 1, not %" PRId64,
                    axis, given);

    int64_t terms = is_halved ? *length / 2 + 1 : *length;
    out->input.shape[axis] = is_inverse(&out->plan) ? terms : *length;
    out->result.shape[axis] = is_inverse(&out->plan) ? *length : terms;
    return LW_OK;
}

static void add_axis(transform *plan, int32_t axis, int64_t length) {
    plan->axes[plan->rank] = axis;
    plan->lengths[plan->rank++] = length;
}

static lw_status choose_axes(const request *asked, sized_transform *out) {
    int32_t ndim = out->input.ndim;
    TRY(check_axes(asked->axis_count, asked->axes, ndim, &(axis_set){0}));

    int32_t count = asked->axis_count == LW_ALL_AXES ? ndim : asked->axis_count;
    if (count == 0 && is_real(&out->plan))
        return FAIL(LW_ERROR_ARGUMENT, "a real transform needs at least one axis");

    int64_t lengths[LW_MAX_DIMS] = {0};
    int32_t halved = -1;
    for (int32_t i = 0; i < count; i++) {
        int32_t axis = asked->axis_count == LW_ALL_AXES ? i : (asked->axes[i] + ndim) % ndim;
        if (is_real(&out->plan) && i == count - 1) halved = axis;

        int64_t given = asked->lengths ? asked->lengths[i] : LW_FFT_WHOLE;
        TRY(choose_length(given, axis, axis == halved, out, &lengths[axis]));
    }

    // A complex transform of one element changes nothing.
    for (int32_t axis = 0; axis < ndim; axis++)
        if (lengths[axis] > 1 && axis != halved) add_axis(&out->plan, axis, lengths[axis]);
    if (halved >= 0) add_axis(&out->plan, halved, lengths[halved]);
    return LW_OK;
}

static lw_status choose_scale(const request *asked, transform *plan) {
    if (asked->norm < LW_FFT_BACKWARD || asked->norm > LW_FFT_FORWARD)
        return FAIL(LW_ERROR_ARGUMENT, "the norm %d is none of the three LW_FFT_ norms",
                    asked->norm);

    double size = 1;
    for (int32_t i = 0; i < plan->rank; i++) size *= (double)plan->lengths[i];

    lw_fft_norm own = is_inverse(plan) != asked->is_hermitian ? LW_FFT_BACKWARD : LW_FFT_FORWARD;
    plan->scale = asked->norm == LW_FFT_ORTHO ? 1 / sqrt(size) : asked->norm == own ? 1 / size : 1;
    return LW_OK;
}

static lw_status plan_transform(const lw_array *x, const request *asked, sized_transform *out) {
    *out = (sized_transform){{asked->kind}, x->layout, x->layout};
    TRY(choose_dtype(x->dtype, &out->plan));
    TRY(choose_axes(asked, out));
    TRY(choose_scale(asked, &out->plan));

    const layout *signal = is_inverse(&out->plan) ? &out->result : &out->input;
    return check_new_array(x->device, out->plan.dtype, signal->ndim, signal->shape, &(layout){0});
}

// Cuts come first, so that no padding is larger than the input.
static lw_array *brought_to(lw_array *x, lw_dtype dtype, const layout *like) {
    layout kept = x->layout;
    for (int32_t axis = 0; axis < kept.ndim; axis++)
        if (like->shape[axis] < kept.shape[axis]) kept.shape[axis] = like->shape[axis];

    LW_AUTO(lw_array) *cut = array_view(x, &kept);
    lw_array *brought = cut ? cast_if_needed(x->device, cut, dtype) : NULL;
    for (int32_t axis = 0; axis < kept.ndim; axis++) {
        LW_AUTO(lw_array) *earlier = brought;
        brought = resized_along(earlier, axis, like->shape[axis]);
    }
    return brought;
}

static lw_array *compute(lw_array *x, const sized_transform *sized) {
    const transform *plan = &sized->plan;
    if (layout_size(&sized->result) == 0)
        return lw_empty(x->device, result_dtype(plan), sized->result.ndim, sized->result.shape);

    LW_AUTO(lw_array) *brought = brought_to(x, input_dtype(plan), &sized->input);
    return transform_of(brought, plan);
}

static lw_array *compute_hermitian(lw_array *x, const sized_transform *sized) {
    if (is_inverse(&sized->plan)) {
        LW_AUTO(lw_array) *conjugate = is_complex(x->dtype) ? lw_conj(x) : lw_array_retain(x);
        return conjugate ? compute(conjugate, sized) : NULL;
    }

    LW_AUTO(lw_array) *terms = compute(x, sized);
    return lw_conj(terms);
}

static lw_array *serve(lw_array *x, request asked) {
    sized_transform sized;
    TRY_NULL(require_device(1, &x, &(lw_device *){NULL}));
    TRY_NULL(plan_transform(x, &asked, &sized));
    return AS_ONE_CALL(asked.is_hermitian ? compute_hermitian(x, &sized) : compute(x, &sized));
}

lw_array *lw_fft(lw_array *x, int64_t n, int32_t axis, lw_fft_norm norm) {
    ENTER();
    return serve(x, (request){COMPLEX_FORWARD, 1, &axis, &n, norm});
}

lw_array *lw_ifft(lw_array *x, int64_t n, int32_t axis, lw_fft_norm norm) {
    ENTER();
    return serve(x, (request){COMPLEX_INVERSE, 1, &axis, &n, norm});
}

lw_array *lw_rfft(lw_array *x, int64_t n, int32_t axis, lw_fft_norm norm) {
    ENTER();
    return serve(x, (request){REAL_FORWARD, 1, &axis, &n, norm});
}

lw_array *lw_irfft(lw_array *x, int64_t n, int32_t axis, lw_fft_norm norm) {
    ENTER();
    return serve(x, (request){REAL_INVERSE, 1, &axis, &n, norm});
}

lw_array *lw_hfft(lw_array *x, int64_t n, int32_t axis, lw_fft_norm norm) {
    ENTER();
    return serve(x, (request){REAL_INVERSE, 1, &axis, &n, norm, .is_hermitian = true});
}

lw_array *lw_ihfft(lw_array *x, int64_t n, int32_t axis, lw_fft_norm norm) {
    ENTER();
    return serve(x, (request){REAL_FORWARD, 1, &axis, &n, norm, .is_hermitian = true});
}

lw_array *lw_fftn(lw_array *x, int32_t axis_count, const int32_t *axes, const int64_t *lengths,
                  lw_fft_norm norm) {
    ENTER();
    return serve(x, (request){COMPLEX_FORWARD, axis_count, axes, lengths, norm});
}

lw_array *lw_ifftn(lw_array *x, int32_t axis_count, const int32_t *axes, const int64_t *lengths,
                   lw_fft_norm norm) {
    ENTER();
    return serve(x, (request){COMPLEX_INVERSE, axis_count, axes, lengths, norm});
}

lw_array *lw_rfftn(lw_array *x, int32_t axis_count, const int32_t *axes, const int64_t *lengths,
                   lw_fft_norm norm) {
    ENTER();
    return serve(x, (request){REAL_FORWARD, axis_count, axes, lengths, norm});
}

lw_array *lw_irfftn(lw_array *x, int32_t axis_count, const int32_t *axes, const int64_t *lengths,
                    lw_fft_norm norm) {
    ENTER();
    return serve(x, (request){REAL_INVERSE, axis_count, axes, lengths, norm});
}
