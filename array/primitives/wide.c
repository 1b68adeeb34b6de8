#include "array/primitives/wide.h"

#include "array/primitives/cast.h"
#include "core/base/error.h"

static lw_dtype word_of(lw_dtype wide) {
    int32_t alignment = dtype_of(wide)->alignment;
    return alignment == 1 ? LW_UINT8 : alignment == 2 ? LW_UINT16 : LW_UINT32;
}

// Appends the axis of the words of `wide`. Other elements than those are repeated along it.
static lw_status add_word_axis(layout *elements, lw_dtype dtype, lw_dtype wide) {
    if (elements->ndim == LW_MAX_DIMS)
        return FAIL(LW_ERROR_SHAPE,
                    "elements as wide as those of %s can have at most %d dimensions",
                    dtype_of(wide)->name, LW_MAX_DIMS - 1);

    int32_t word_size = dtype_of(word_of(wide))->size;
    elements->shape[elements->ndim] = dtype_of(wide)->size / word_size;
    elements->strides[elements->ndim++] = is_wide_element(dtype) ? word_size : 0;
    return LW_OK;
}

// Operations

static bool only_moves_elements(const operation *is) {
    const lw_function *function = is->calls.function;
    return is->kind == NODE_GATHER || is->kind == NODE_CHECK ||
           function == builtin_function(BUILTIN_copy) ||
           function == builtin_function(BUILTIN_where);
}

static lw_array *move_words(const operation *is, const layout *shape, int32_t count, view *inputs) {
    operation on_words = *is;
    on_words.dtype = word_of(is->dtype);

    layout all_words = *shape;
    TRY_NULL(add_word_axis(&all_words, is->dtype, is->dtype));
    for (view *each = inputs; each < inputs + count; each++) {
        TRY_NULL(add_word_axis(&each->layout, each->dtype, is->dtype));
        if (is_wide_element(each->dtype)) each->dtype = on_words.dtype;
    }

    LW_AUTO(lw_array) *words = defer_on_views(&on_words, &all_words, &all_words, count, inputs);
    TRY_NULL(lw_evaluate(1, &words));

    layout elements = words->layout;
    elements.ndim--;
    lw_array *made = array_view(words, &elements);
    if (made) made->dtype = is->dtype;
    return made;
}

// A kernel takes its scalars as values, so a wide one is read from the device's memory.
static lw_array *defer_with_stored(view *scalar, const operation *is, const layout *domain,
                                   const layout *result, int32_t count, view *inputs) {
    const storage *element = scalar->storage;
    LW_AUTO(lw_array) *stored = lw_from_host(is->device, element->dtype, 0, NULL, element->scalar);
    if (!stored) return NULL;

    scalar->storage = stored->storage;
    scalar->is_scalar = false;
    return defer_on_views(is, domain, result, count, inputs);
}

lw_array *defer_wide(const operation *is, const layout *domain, const layout *result, int32_t count,
                     view *inputs) {
    for (view *each = inputs; each < inputs + count; each++) {
        if (!only_moves_elements(is)) TRY_NULL(check_not_wide(each->dtype));
        if (each->is_scalar && needs_words(each))
            return defer_with_stored(each, is, domain, result, count, inputs);
    }

    if (!only_moves_elements(is)) TRY_NULL(check_not_wide(is->dtype));
    return move_words(is, result, count, inputs);
}

// Writes

// x with the axis of the words of `wide`.
static lw_array *with_word_axis(lw_array *x, lw_dtype wide) {
    layout where = x->layout;
    TRY_NULL(add_word_axis(&where, x->dtype, wide));

    lw_array *made = array_view(x, &where);
    if (made && is_wide_element(x->dtype)) made->dtype = word_of(wide);
    return made;
}

lw_status write_as_words(const array_write *asked, array_write *out) {
    lw_dtype wide = asked->to.array->dtype;
    *out = (array_write){.to = asked->to};
    out->to.array = with_word_axis(asked->to.array, wide);
    if (!out->to.array) return fail_earlier();

    TRY(add_word_axis(&out->to.starts, wide, wide));
    TRY(check_conversion(asked->values, wide, "the destination"));
    out->values = with_word_axis(asked->values, wide);
    if (asked->places) out->places = with_word_axis(asked->places, wide);
    return out->values && (out->places || !asked->places) ? LW_OK : fail_earlier();
}

void release_word_write(array_write *words) {
    lw_array_release(words->to.array);
    lw_array_release(words->values);
    lw_array_release(words->places);
}
