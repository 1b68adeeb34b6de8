#include "array/formula/literal.h"

#include "array/promote.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/shape.h>

#include <stdlib.h>

// What a nest of lists holds.
typedef struct survey {
    int32_t ndim;
    int64_t shape[LW_MAX_DIMS];
    int64_t size;
    lw_dtype dtype;  // That of the highest kind of number, or LW_INFER if there is none.
    bool has_others; // Than numbers.
    bool is_ragged;
} survey;

lw_status new_array_list(int32_t count, array_list *out) {
    out->items = allocate((count + 1) * sizeof *out->items);
    out->count = out->items ? count : 0;
    return out->items ? LW_OK : LW_ERROR_MEMORY;
}

void array_list_free(array_list *in) {
    for (int32_t i = 0; i < in->count; i++) lw_array_release(in->items[i]);
    free(in->items);
    *in = (array_list){0};
}

// Lists of numbers, which are laid out on the host

// The dtypes that this gives are numbered in the order of their kinds.
static lw_dtype usual_dtype(number in) {
    if (in.kind == LW_KIND_SIGNED) return in.integer > INT64_MAX ? LW_UINT64 : LW_INT64;
    if (in.kind == LW_KIND_BOOL) return LW_BOOL;
    return in.kind == LW_KIND_FLOAT ? LW_FLOAT64 : LW_COMPLEX128;
}

static void survey_entries(const formula_value *in, int32_t axis, survey *out) {
    if (in->kind == VALUE_NUMBER) {
        if (usual_dtype(in->number) > out->dtype) out->dtype = usual_dtype(in->number);
        out->is_ragged |= axis != out->ndim;
        out->size++;
    } else if (in->sequence) {
        out->is_ragged |= axis >= out->ndim || in->sequence->count != out->shape[axis];
        for (int32_t i = 0; i < in->sequence->count; i++)
            survey_entries(&in->sequence->entries[i], axis + 1, out);
    } else {
        out->has_others = true;
    }
}

// The first entry at each depth sets the shape.
static survey survey_of(const formula_value *in) {
    survey found = {0};
    for (const sequence *at = in->sequence; at && found.ndim < LW_MAX_DIMS;) {
        found.shape[found.ndim++] = at->count;
        at = at->count > 0 ? at->entries[0].sequence : NULL;
    }

    survey_entries(in, 0, &found);
    return found;
}

static lw_status write_numbers(const formula_value *in, lw_dtype dtype, char **cursor) {
    if (in->sequence) {
        for (int32_t i = 0; i < in->sequence->count; i++)
            TRY(write_numbers(&in->sequence->entries[i], dtype, cursor));
        return LW_OK;
    }

    LW_AUTO(lw_array) *weak = number_as_scalar(in->number);
    LW_AUTO(lw_array) *item = weak ? weak_as(weak, dtype) : NULL;
    TRY(lw_array_read(item, *cursor, lw_dtype_size(dtype)));
    *cursor += lw_dtype_size(dtype);
    return LW_OK;
}

static lw_array *array_of_numbers(const formula_value *in, const survey *found, lw_device *device,
                                  lw_dtype dtype) {
    if (found->is_ragged)
        return FAIL_NULL(LW_ERROR_SHAPE,
                         "the lists in a list must be equally long and deep, and nest at most %d "
                         "times; concat joins lists of different lengths",
                         LW_MAX_DIMS);

    if (dtype == LW_INFER) dtype = found->dtype ? found->dtype : LW_FLOAT64;
    if (lw_dtype_kind(dtype) == LW_KIND_STRUCT ||
        (is_complex(found->dtype) && !is_complex(dtype) && dtype != LW_BOOL))
        return FAIL_NULL(LW_ERROR_DTYPE,
                         "these numbers do not convert to %s; of complex ones, "
                         "take .real, .imag or abs()",
                         lw_dtype_name(dtype));

    char *items = allocate((found->size + 1) * lw_dtype_size(dtype));
    lw_array *made = NULL;
    if (items && write_numbers(in, dtype, &(char *){items}) == LW_OK)
        made = lw_from_host(device, dtype, found->ndim, found->shape, items);
    free(items);
    return made;
}

// Any value

lw_array *value_as_typed(const formula_value *in, const char *role, lw_device *device,
                         lw_dtype dtype) {
    if (in->kind == VALUE_ARRAY)
        return dtype == LW_INFER ? lw_array_retain(in->array) : lw_astype(in->array, dtype);

    if (!in->sequence) {
        LW_AUTO(lw_array) *scalar = value_as_operand(in, role, device);
        return lw_full(device, dtype, 0, NULL, scalar);
    }

    survey found = survey_of(in);
    if (!found.has_others) return array_of_numbers(in, &found, device, dtype);

    AUTO_ARRAYS(rows);
    TRY_NULL(new_array_list(in->sequence->count, &rows));
    for (int32_t i = 0; i < rows.count; i++)
        rows.items[i] = value_as_typed(&in->sequence->entries[i], "an entry", device, dtype);
    return lw_stack(rows.count, rows.items, 0);
}

lw_array *value_as_array(const formula_value *in, const char *role, lw_device *device) {
    return value_as_typed(in, role, device, LW_INFER);
}

lw_array *value_as_operand(const formula_value *in, const char *role, lw_device *device) {
    if (in->kind == VALUE_NUMBER) return number_as_scalar(in->number);
    if (in->kind == VALUE_ARRAY || in->sequence) return value_as_array(in, role, device);

    fail_value(in, role, "an array or a number");
    return NULL;
}

lw_array *value_as_indices(const formula_value *in, const char *role, lw_device *device) {
    survey found = survey_of(in);
    if (found.size == 0 && !found.has_others) return value_as_typed(in, role, device, LW_INT64);
    return value_as_operand(in, role, device);
}

lw_status value_as_arrays(const formula_value *in, const char *role, lw_device *device,
                          array_list *out) {
    AUTO_VALUE(rows);
    if (in->kind == VALUE_ARRAY) {
        TRY(make_rows(in->array, 0, &rows));
        in = &rows;
    }
    if (!in->sequence) return fail_value(in, role, "a list of arrays, as in [x, y]");

    TRY(new_array_list(in->sequence->count, out));
    for (int32_t i = 0; i < out->count; i++) {
        out->items[i] = value_as_array(&in->sequence->entries[i], "an entry", device);
        if (!out->items[i]) return fail_earlier();
    }
    return LW_OK;
}
