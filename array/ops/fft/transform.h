// Fourier transforms whose arguments have been checked, and the choice of how to compute them.
#ifndef LANEWISE_ARRAY_OPS_FFT_TRANSFORM_H
#define LANEWISE_ARRAY_OPS_FFT_TRANSFORM_H

#include "array/array.h"
#include "core/types/dtype.h"

// A real signal of n elements has n / 2 + 1 terms along the last of the axes.
typedef enum transform_kind {
    COMPLEX_FORWARD,
    COMPLEX_INVERSE,
    REAL_FORWARD,
    REAL_INVERSE,
} transform_kind;

typedef struct transform {
    transform_kind kind;
    lw_dtype dtype; // The complex type of its precision.
    double scale;   // Multiplies the result.

    // The axes rise, except that the last of a real transform may be any.
    int32_t rank;
    int32_t axes[LW_MAX_DIMS];
    int64_t lengths[LW_MAX_DIMS]; // Of the signal, along each of those.
} transform;

static inline bool is_inverse(const transform *plan) {
    return plan->kind == COMPLEX_INVERSE || plan->kind == REAL_INVERSE;
}

static inline bool is_real(const transform *plan) {
    return plan->kind == REAL_FORWARD || plan->kind == REAL_INVERSE;
}

static inline lw_dtype input_dtype(const transform *plan) {
    return plan->kind == REAL_FORWARD ? part_dtype(plan->dtype) : plan->dtype;
}

static inline lw_dtype result_dtype(const transform *plan) {
    return plan->kind == REAL_INVERSE ? part_dtype(plan->dtype) : plan->dtype;
}

// A new array of the transform of x, which has elements, and the extents and the type that the plan
// reads. Passes on the failure of a NULL x.
lw_array *transform_of(lw_array *x, const transform *plan);

// The same for all of one axis of a complex x, without scaling.
lw_array *transform_along(lw_array *x, int32_t axis, bool is_inverse);

#endif
