#include "array/formula/formula_index.h"

#include "core/error.h"

#include <lanewise/view.h>

#include <inttypes.h>
#include <string.h>

// Slices

static lw_status read_slice_part(const formula_value *part, int64_t if_none, int64_t *out) {
    *out = if_none;
    return part->kind == VALUE_NONE ? LW_OK : value_as_integer(part, "a part of a slice", out);
}

lw_status make_slice(const formula_value parts[3], formula_value *out) {
    *out = (formula_value){VALUE_SLICE};
    TRY(read_slice_part(&parts[2], 1, &out->integers[2]));

    bool is_forward = out->integers[2] > 0;
    TRY(read_slice_part(&parts[0], is_forward ? INT64_MIN : INT64_MAX, &out->integers[0]));
    return read_slice_part(&parts[1], is_forward ? INT64_MAX : INT64_MIN, &out->integers[1]);
}

// Indexing

static lw_status index_tuple(const formula_value *tuple, const formula_value *subscript,
                             formula_value *out) {
    int64_t index = 0;
    TRY(value_as_integer(subscript, "an index into a tuple", &index));
    if (index < -tuple->count || index >= tuple->count)
        return FAIL(LW_ERROR_INDEX, "index %" PRId64 " is outside a tuple of %d", index,
                    tuple->count);

    *out = integer_value(tuple->integers[index < 0 ? index + tuple->count : index]);
    return LW_OK;
}

// Applies one subscript, which stands just before `*axis`, and moves that to its other side.
static lw_array *apply_subscript(lw_array *array, const formula_value *subscript,
                                 int32_t unnamed_axes, int32_t *axis) {
    const int64_t *slice = subscript->integers;
    int64_t index = 0;

    switch (subscript->kind) {
    case VALUE_NONE: return lw_expand_dims(array, 1, axis);
    case VALUE_SLICE: return lw_slice(array, --*axis, slice[0], slice[1], slice[2]);
    case VALUE_ELLIPSIS: *axis -= unnamed_axes; return lw_array_retain(array);
    case VALUE_NUMBER:
        TRY_NULL(value_as_integer(subscript, "an index", &index));
        return lw_index(array, --*axis, index);
    default: fail_value(subscript, "an index", "an integer, a slice, None or ..."); return NULL;
    }
}

static lw_status index_array(lw_array *array, const formula_value *subscripts, int32_t count,
                             formula_value *out) {
    int32_t named_axes = 0;
    int32_t ellipses = 0;
    for (int32_t i = 0; i < count; i++) {
        ellipses += subscripts[i].kind == VALUE_ELLIPSIS;
        named_axes += subscripts[i].kind != VALUE_ELLIPSIS && subscripts[i].kind != VALUE_NONE;
    }

    int32_t ndim = lw_array_ndim(array);
    if (ellipses > 1) return FAIL(LW_ERROR_INDEX, "an index can have only one ...");
    if (named_axes > ndim)
        return FAIL(LW_ERROR_INDEX, "too many indexes: %d for a %d-d array", named_axes, ndim);

    // From the right, so that a message numbers an axis as the formula does.
    int32_t axis = ellipses ? ndim : named_axes;
    TRY(set_array(out, lw_array_retain(array)));
    for (int32_t i = count - 1; i >= 0; i--) {
        LW_AUTO(lw_array) *so_far = out->array;
        TRY(set_array(out, apply_subscript(so_far, &subscripts[i], ndim - named_axes, &axis)));
    }
    return LW_OK;
}

lw_status index_value(const formula_value *object, const formula_value *subscripts, int32_t count,
                      formula_value *out) {
    if (object->kind == VALUE_TUPLE && count == 1) return index_tuple(object, subscripts, out);
    if (object->kind != VALUE_ARRAY) return fail_value(object, "what is indexed", "an array");

    if (subscripts->kind == VALUE_STRING && count == 1)
        return set_array(out, lw_array_field(object->array, subscripts->string));
    return index_array(object->array, subscripts, count, out);
}

// Attributes

static lw_status read_transpose(lw_array *array, formula_value *out) {
    return set_array(out, lw_permute_dims(array, LW_ALL_AXES, NULL));
}

static lw_status read_shape(lw_array *array, formula_value *out) {
    *out = (formula_value){VALUE_TUPLE, .count = lw_array_ndim(array)};
    memcpy(out->integers, lw_array_shape(array), out->count * sizeof *out->integers);
    return LW_OK;
}

static lw_status read_size(lw_array *array, formula_value *out) {
    *out = integer_value(lw_array_size(array));
    return LW_OK;
}

static lw_status read_ndim(lw_array *array, formula_value *out) {
    *out = integer_value(lw_array_ndim(array));
    return LW_OK;
}

static lw_status read_dtype(lw_array *array, formula_value *out) {
    *out = (formula_value){VALUE_DTYPE, .dtype = lw_array_dtype(array)};
    return LW_OK;
}

lw_status read_attribute(const formula_value *object, const char *name, formula_value *out) {
    static const struct {
        const char *name;
        lw_status (*read)(lw_array *array, formula_value *out);
    } attributes[] = {{"T", read_transpose},
                      {"shape", read_shape},
                      {"size", read_size},
                      {"ndim", read_ndim},
                      {"dtype", read_dtype}};

    if (object->kind != VALUE_ARRAY) return fail_value(object, "what is before a dot", "an array");

    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
        if (strcmp(attributes[i].name, name) == 0) return attributes[i].read(object->array, out);

    return FAIL(LW_ERROR_SYNTAX,
                "there is no attribute .%s, only .T, .shape, .size, .ndim and .dtype. A method is "
                "written x.%s(), and a field x[\"%s\"]",
                name, name, name);
}
