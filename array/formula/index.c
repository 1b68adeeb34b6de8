#include "array/formula/index.h"

#include "array/formula/literal.h"
#include "array/view.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <lanewise/elementwise.h>

#include <inttypes.h>
#include <string.h>

// Slices

static lw_status read_slice_part(const formula_value *part, int64_t if_none, int64_t *out) {
    *out = if_none;
    return part->kind == VALUE_NONE ? LW_OK : value_as_saturated(part, "a part of a slice", out);
}

lw_status make_slice(const formula_value parts[3], formula_value *out) {
    *out = (formula_value){VALUE_SLICE, .slice.kind = LW_SUBSCRIPT_SLICE};
    TRY(read_slice_part(&parts[2], 1, &out->slice.step));

    bool is_forward = out->slice.step > 0;
    TRY(read_slice_part(&parts[0], is_forward ? INT64_MIN : INT64_MAX, &out->slice.start));
    return read_slice_part(&parts[1], is_forward ? INT64_MAX : INT64_MIN, &out->slice.stop);
}

// Indexing

static lw_status read_subscript(lw_device *device, const formula_value *in, lw_subscript *out) {
    *out = (lw_subscript){LW_SUBSCRIPT_INTEGER};
    switch (in->kind) {
    case VALUE_NONE: out->kind = LW_SUBSCRIPT_NEW_AXIS; return LW_OK;
    case VALUE_ELLIPSIS: out->kind = LW_SUBSCRIPT_ELLIPSIS; return LW_OK;
    case VALUE_SLICE: *out = in->slice; return LW_OK;
    case VALUE_NUMBER: return value_as_integer(in, "an index", &out->index);
    case VALUE_STRING:
    case VALUE_DTYPE: return fail_value(in, "an index", "an integer, a slice, an array or None");
    default:
        *out =
            (lw_subscript){LW_SUBSCRIPT_ARRAY, .array = value_as_indices(in, "an index", device)};
        return out->array ? LW_OK : fail_earlier();
    }
}

lw_status add_subscripts(lw_device *device, const formula_value *index, subscript_list *out) {
    bool is_tuple = index->kind == VALUE_TUPLE;
    int32_t count = is_tuple ? index->sequence->count : 1;
    if (out->count + count > MAX_SUBSCRIPTS)
        return FAIL(LW_ERROR_INDEX, "too many indexes: an array has at most %d axes", LW_MAX_DIMS);

    for (int32_t i = 0; i < count; i++)
        TRY(read_subscript(device, is_tuple ? &index->sequence->entries[i] : index,
                           &out->items[out->count++]));
    return LW_OK;
}

void subscript_list_free(subscript_list *in) {
    for (int32_t i = 0; i < in->count; i++) lw_array_release(in->items[i].array);
}

static lw_status slice_sequence(const formula_value *whole, lw_subscript slice,
                                formula_value *out) {
    if (slice.step == 0) return FAIL(LW_ERROR_ARGUMENT, "the step of a slice cannot be 0");

    int64_t start = slice.start;
    int64_t length = clip_slice(whole->sequence->count, &start, slice.stop, slice.step);
    TRY(new_sequence(whole->kind, length, out));
    for (int32_t i = 0; i < out->sequence->count; i++)
        out->sequence->entries[i] = value_retain(&whole->sequence->entries[start + i * slice.step]);
    return LW_OK;
}

static lw_status index_sequence(const formula_value *whole, const formula_value *index,
                                formula_value *out) {
    if (index->kind == VALUE_SLICE) return slice_sequence(whole, index->slice, out);

    int32_t count = whole->sequence->count;
    int64_t position = 0;
    TRY(value_as_integer(index, "an index into a tuple or a list", &position));
    if (position < -count || position >= count)
        return FAIL(LW_ERROR_INDEX, "index %" PRId64 " is outside a tuple or a list of %d",
                    position, count);

    *out = value_retain(&whole->sequence->entries[position < 0 ? position + count : position]);
    return LW_OK;
}

// As in NumPy, a number that an index picks is a value, and a struct stays a view.
static lw_array *as_element(lw_array *picked) {
    bool is_value = picked && picked->device && lw_array_ndim(picked) == 0 &&
                    lw_dtype_kind(lw_array_dtype(picked)) != LW_KIND_STRUCT;
    return is_value ? lw_copy(picked) : lw_array_retain(picked);
}

static bool are_integers(const subscript_list *index) {
    for (int32_t i = 0; i < index->count; i++)
        if (index->items[i].kind != LW_SUBSCRIPT_INTEGER) return false;
    return true;
}

lw_status index_value(lw_device *device, const formula_value *object, const formula_value *index,
                      formula_value *out) {
    if (object->sequence) return index_sequence(object, index, out);
    if (object->kind != VALUE_ARRAY) return fail_value(object, "what is indexed", "an array");
    if (index->kind == VALUE_STRING) {
        LW_AUTO(lw_array) *field = lw_array_field(object->array, index->string);
        return set_array(out, as_element(field));
    }

    AUTO_SUBSCRIPTS(subscripts);
    TRY(add_subscripts(device, index, &subscripts));
    LW_AUTO(lw_array) *items = lw_get(object->array, subscripts.count, subscripts.items);
    return set_array(out, are_integers(&subscripts) ? as_element(items) : lw_array_retain(items));
}

// Attributes

static lw_status read_array_attribute(lw_array *array, const char *name, formula_value *out) {
    if (strcmp(name, "T") == 0) return set_array(out, lw_permute_dims(array, LW_ALL_AXES, NULL));
    if (strcmp(name, "mT") == 0) return set_array(out, lw_matrix_transpose(array));
    if (strcmp(name, "real") == 0) return set_array(out, lw_real(array));
    if (strcmp(name, "imag") == 0) return set_array(out, lw_imag(array));
    if (strcmp(name, "shape") == 0)
        return make_shape(lw_array_ndim(array), lw_array_shape(array), out);

    if (strcmp(name, "size") == 0) {
        *out = integer_value(lw_array_size(array));
    } else if (strcmp(name, "ndim") == 0) {
        *out = integer_value(lw_array_ndim(array));
    } else if (strcmp(name, "dtype") == 0) {
        *out = (formula_value){VALUE_DTYPE, .dtype = lw_array_dtype(array)};
    } else {
        return FAIL(LW_ERROR_SYNTAX,
                    "there is no attribute .%s, only .T, .mT, .real, .imag, .shape, .size, .ndim "
                    "and .dtype. A method is written x.%s(), and a field x[\"%s\"]",
                    name, name, name);
    }
    return LW_OK;
}

// unique_counts(x).counts
static lw_status read_named_entry(const sequence *results, const char *name, formula_value *out) {
    AUTO_TEXT(known);
    for (int32_t i = 0; i < results->count && results->entries[i].label; i++) {
        text_format(&known, ".%s, ", results->entries[i].label);
        if (strcmp(results->entries[i].label, name) != 0) continue;

        *out = value_retain(&results->entries[i]);
        return LW_OK;
    }
    return FAIL(LW_ERROR_SYNTAX,
                "this tuple or list has no .%s; pick an entry with %s[0] and so on", name,
                text_string(&known));
}

static formula_value part_of_number(number whole, bool is_imaginary) {
    if (whole.kind < LW_KIND_FLOAT)
        return (formula_value){VALUE_NUMBER,
                               .number = {LW_KIND_SIGNED, is_imaginary ? 0 : whole.integer}};
    return (formula_value){
        VALUE_NUMBER,
        .number = {LW_KIND_FLOAT, .real = is_imaginary ? whole.imaginary : whole.real}};
}

lw_status read_attribute(const formula_value *object, const char *name, formula_value *out) {
    if (object->kind == VALUE_ARRAY) return read_array_attribute(object->array, name, out);
    if (object->sequence) return read_named_entry(object->sequence, name, out);

    bool is_imaginary = strcmp(name, "imag") == 0;
    if (object->kind != VALUE_NUMBER || (!is_imaginary && strcmp(name, "real") != 0))
        return fail_value(object, "what is before a dot", "an array");

    *out = part_of_number(object->number, is_imaginary);
    return LW_OK;
}
