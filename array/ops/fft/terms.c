#include "array/ops/fft/terms.h"

#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/shape.h>
#include <lanewise/view.h>

lw_array *resized_along(lw_array *x, int32_t axis, int64_t length) {
    if (!x) return NULL;
    if (length == x->layout.shape[axis]) return lw_array_retain(x);
    if (length < x->layout.shape[axis]) return lw_slice(x, axis, 0, length, 1);

    layout missing = x->layout;
    missing.shape[axis] = length - x->layout.shape[axis];
    LW_AUTO(lw_array) *zeros = lw_zeros(x->device, x->dtype, missing.ndim, missing.shape);
    return lw_concat(2, (lw_array *[]){x, zeros}, axis);
}

lw_array *scaled_by(lw_array *x, double factor) {
    if (!x || factor == 1) return lw_array_retain(x);

    LW_AUTO(lw_array) *number = lw_float(factor);
    if (!is_complex(x->dtype)) return lw_multiply(x, number);

    LW_AUTO(lw_array) *real = lw_real(x);
    LW_AUTO(lw_array) *imag = lw_imag(x);
    LW_AUTO(lw_array) *scaled_real = lw_multiply(real, number);
    LW_AUTO(lw_array) *scaled_imag = lw_multiply(imag, number);
    return lw_make_complex(scaled_real, scaled_imag);
}
