#include "selection_folds.h"

#include "selection.h"

static bool names_all(const axis_list *axes, int32_t ndim) {
    bool names_first = axes->count == 1 && (axes->items[0] == 0 || axes->items[0] == -1);
    return axes->count == LW_ALL_AXES || (ndim == 1 && names_first);
}

static bool reduces_in_place(PyObject *array, const axis_list *axes, bool keeps_dims,
                             lw_dtype dtype) {
    const selection *own = selection_of(array);
    if (!own || !is_of_this_thread(own) || keeps_dims || !names_all(axes, own->ndim)) return false;

    bool rounds = is_floating(dtype == LW_INFER ? lw_array_dtype(stand_in_for(array)) : dtype);
    return own->sums_in_place || !rounds;
}

bool as_reduced(const python_call *call, PyObject *given, const axis_list *axes, bool keeps_dims,
                lw_dtype dtype, lw_array **x, lw_array **chosen) {
    if (!is_array(given) || !reduces_in_place(given, axes, keeps_dims, dtype)) {
        lw_array *whole = NULL;
        if (!read_again(call, 0, given, &(parameter)INPUT(whole))) return false;

        *x = lw_array_retain(whole);
        return true;
    }

    const selection *own = selection_of(given);
    *x = lw_array_retain(array_of(own->values));
    *chosen = own->mask ? mask_over(array_of(own->mask), *x) : NULL;
    return *chosen || !own->mask || raise_failure();
}

// A weak bool leaves x's dtype as it is.
static lw_array *filled(lw_array *x, lw_array *chosen, bool filling) {
    LW_AUTO(lw_array) *scalar = lw_bool(filling);
    return lw_where(chosen, x, scalar);
}

lw_array *masked_sum(lw_array *x, lw_array *chosen, lw_dtype dtype) {
    LW_AUTO(lw_array) *terms = filled(x, chosen, false);
    return lw_sum(terms, LW_ALL_AXES, NULL, LW_OPTIONS(lw_reduce_options, .dtype = dtype));
}

lw_array *masked_any(lw_array *x, lw_array *chosen) {
    LW_AUTO(lw_array) *terms = filled(x, chosen, false);
    return lw_any(terms, LW_ALL_AXES, NULL, NULL);
}

lw_array *masked_all(lw_array *x, lw_array *chosen) {
    LW_AUTO(lw_array) *terms = filled(x, chosen, true);
    return lw_all(terms, LW_ALL_AXES, NULL, NULL);
}

lw_array *masked_count_nonzero(lw_array *x, lw_array *chosen) {
    LW_AUTO(lw_array) *terms = filled(x, chosen, false);
    return lw_count_nonzero(terms, LW_ALL_AXES, NULL, NULL);
}

static lw_array *as_dtype_of(lw_array *x, lw_dtype dtype) {
    bool stays = dtype == LW_INFER || lw_array_dtype(x) == dtype;
    return stays ? lw_array_retain(x) : lw_astype(x, dtype);
}

// In the dtypes of lw_mean: 16-bit floats are summed as float32, and whole numbers as float64.
static lw_array *real_mean(lw_array *x, lw_array *chosen, lw_array *count) {
    lw_dtype result = is_floating(lw_array_dtype(x)) ? lw_array_dtype(x) : LW_FLOAT64;
    lw_dtype computed = result == LW_FLOAT64 ? LW_FLOAT64 : LW_FLOAT32;

    LW_AUTO(lw_array) *total = masked_sum(x, chosen, computed);
    LW_AUTO(lw_array) *divisor = lw_astype(count, computed);
    LW_AUTO(lw_array) *mean = lw_divide(total, divisor);
    return as_dtype_of(mean, result);
}

lw_array *masked_mean(lw_array *x, lw_array *chosen, lw_dtype dtype) {
    LW_AUTO(lw_array) *elements = as_dtype_of(x, dtype);
    LW_AUTO(lw_array) *each = lw_broadcast_to(chosen, lw_array_ndim(x), lw_array_shape(x));
    LW_AUTO(lw_array) *count = lw_count_nonzero(each, LW_ALL_AXES, NULL, NULL);
    if (lw_dtype_kind(lw_array_dtype(elements)) != LW_KIND_COMPLEX)
        return real_mean(elements, chosen, count);

    LW_AUTO(lw_array) *real = lw_real(elements);
    LW_AUTO(lw_array) *imag = lw_imag(elements);
    LW_AUTO(lw_array) *of_real = real_mean(real, chosen, count);
    LW_AUTO(lw_array) *of_imag = real_mean(imag, chosen, count);
    return lw_make_complex(of_real, of_imag);
}
