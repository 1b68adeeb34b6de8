// NumPy's `x[...]` and `x[...] = values`.
#include "array/ops/indexing/scatter.h"
#include "array/ops/indexing/subscripts.h"
#include "array/primitives/cast.h"
#include "array/primitives/update.h"
#include "array/view.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/select.h>

static bool is_one_mask(const subscripted *parts) {
    return parts->array_count == 1 && parts->arrays[0]->dtype == LW_BOOL;
}

// The indexed axes but the first.
static axis_set merged_axes(const subscripted *parts) {
    return (only_axis(parts->axis_count) - 2) << parts->first_axis;
}

// The shape of the view, with one axis of `extent` in the place of those that are indexed.
static layout shape_with_one_axis(const subscripted *parts, int64_t extent) {
    layout shape = layout_without(&parts->view->layout, merged_axes(parts));
    shape.shape[parts->first_axis] = extent;
    return shape;
}

static lw_array *get_by_mask(const subscripted *parts) {
    int64_t length = layout_size(&parts->arrays[0]->layout);
    layout shape = shape_with_one_axis(parts, length);

    LW_AUTO(lw_array) *elements = lw_reshape(parts->view, shape.ndim, shape.shape);
    LW_AUTO(lw_array) *mask = lw_reshape(parts->arrays[0], 1, &length);
    return lw_filter(elements, parts->first_axis, mask, LW_FIT, NULL);
}

static lw_status select_indexed(subscripted *parts, lw_array *mask, selection *out) {
    TRY(replace_masks(parts));
    return select_at(parts->view, parts->first_axis, parts->axis_count, parts->arrays, mask, out);
}

static lw_array *get_by_arrays(subscripted *parts) {
    if (is_one_mask(parts)) return get_by_mask(parts);

    AUTO_SELECTION(chosen);
    TRY_NULL(select_indexed(parts, NULL, &chosen));
    return gather(&chosen.rows, chosen.places);
}

lw_array *lw_get(lw_array *x, int32_t count, const lw_subscript *subscripts) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();

    AUTO_SUBSCRIPTED(parts);
    TRY_NULL(read_subscripts(x, count, subscripts, &parts));
    if (parts.array_count > 0) return AS_ONE_CALL(get_by_arrays(&parts));

    lw_array *made = parts.view;
    parts.view = NULL;
    return made;
}

lw_array *lw_get_element(lw_array *x, int32_t count, const int64_t *indices) {
    ENTER();
    if (!x) return FAIL_EARLIER_NULL();
    if (count != x->layout.ndim)
        return FAIL_NULL(LW_ERROR_INDEX, "an element of shape %s has %d indices, not %d",
                         SHAPE_TEXT(&x->layout), x->layout.ndim, count);
    if (count > 0 && !indices) return FAIL_NULL(LW_ERROR_ARGUMENT, "the indices are NULL");

    layout where;
    where.ndim = 0;
    where.offset = x->layout.offset;
    for (int32_t axis = 0; axis < count; axis++)
        TRY_NULL(index_axis(&x->layout, axis, indices[axis], &where.offset));

    LW_AUTO(lw_array) *element = array_view(x, &where);
    if (!element || !x->device) return lw_array_retain(element);

    lw_array *made = cast_like(x->device, element, x->dtype, &where);
    if (made && count > 0) made->read_only_as = "an element";
    return made;
}

// NumPy lets values have more dimensions than their destination, if the first have extent 1.
static lw_array *trimmed_to(lw_array *values, int32_t ndim) {
    int32_t extra = values->layout.ndim - ndim;
    if (extra <= 0) return lw_array_retain(values);

    layout trimmed = layout_without(&values->layout,
                                    layout_single_axes(&values->layout) & (only_axis(extra) - 1));
    return array_view(values, &trimmed);
}

static int32_t axes_after_indexed(const subscripted *parts) {
    return parts->view->layout.ndim - parts->first_axis - parts->axis_count;
}

// Whether `given`, which may be NULL, is the same for all that the one mask chooses.
static bool is_uniform(const subscripted *parts, const lw_array *given) {
    int32_t axis = given ? given->layout.ndim - 1 - axes_after_indexed(parts) : -1;
    return axis < 0 || given->layout.shape[axis] == 1;
}

// Such an operand, with the shape of the view.
static lw_array *spread_over_view(const subscripted *parts, lw_array *given) {
    layout shape = shape_with_one_axis(parts, 1);
    layout repeated;
    LW_AUTO(lw_array) *trimmed = trimmed_to(given, shape.ndim);
    if (!trimmed) return NULL;
    TRY_NULL(layout_broadcast(&trimmed->layout, &shape, &repeated));

    repeated = layout_with(&repeated, merged_axes(parts));
    return array_view(given, &repeated);
}

// As a map and a plain write, this fuses with the work before and after it.
static lw_status set_where(lw_array *part, lw_array *mask, lw_array *values) {
    layout spread;
    TRY(check_mask_fits(part, mask, &part->layout));
    TRY(layout_broadcast(&values->layout, &part->layout, &spread));

    return update(part, builtin_function(BUILTIN_where), 3, (lw_array *[]){mask, values, part});
}

// Each element of `part` takes its own value where `mask`, which may be NULL, is true.
static lw_status set_elements(lw_array *part, lw_array *mask, lw_array *values,
                              const lw_scatter_options *options) {
    LW_AUTO(lw_array) *trimmed = trimmed_to(values, part->layout.ndim);
    if (!trimmed) return fail_earlier();
    if (!mask && !options->op) return lw_assign(part, trimmed);
    if (!options->op && dtype_of(part->dtype)->kind != LW_KIND_STRUCT)
        return set_where(part, mask, trimmed);

    AUTO_SELECTION(chosen);
    TRY(select_at(part, 0, 0, NULL, mask, &chosen));
    return scatter(&chosen, trimmed, options);
}

// Needs no count of what the mask chooses, and so does not wait.
static lw_status set_by_mask(const subscripted *parts, lw_array *values,
                             const lw_scatter_options *options) {
    LW_AUTO(lw_array) *spread = spread_over_view(parts, values);
    LW_AUTO(lw_array) *chosen = padded_with_axes(parts->arrays[0], 0, axes_after_indexed(parts));
    if (!spread || !chosen) return fail_earlier();
    if (!options->mask) return set_elements(parts->view, chosen, spread, options);

    TRY(check_mask(options->mask));
    LW_AUTO(lw_array) *allowed = spread_over_view(parts, options->mask);
    LW_AUTO(lw_array) *both = lw_logical_and(chosen, allowed);
    return both ? set_elements(parts->view, both, spread, options) : fail_earlier();
}

static lw_status set(subscripted *parts, lw_array *values, const lw_scatter_options *options) {
    if (parts->array_count == 0) return set_elements(parts->view, options->mask, values, options);
    if (is_one_mask(parts) && is_uniform(parts, values) && is_uniform(parts, options->mask))
        return set_by_mask(parts, values, options);

    AUTO_SELECTION(chosen);
    TRY(select_indexed(parts, options->mask, &chosen));
    LW_AUTO(lw_array) *trimmed = trimmed_to(values, chosen.shape.ndim);
    return trimmed ? scatter(&chosen, trimmed, options) : fail_earlier();
}

lw_status lw_set(lw_array *destination, int32_t count, const lw_subscript *subscripts,
                 lw_array *values, const lw_scatter_options *options) {
    ENTER();
    lw_scatter_options own;
    TRY(check_scatter(destination, values, options, &own));

    AUTO_SUBSCRIPTED(parts);
    TRY(read_subscripts(destination, count, subscripts, &parts));

    bool is_plain = parts.array_count == 0 && !own.mask && !own.op;
    if (is_plain && values->layout.ndim <= parts.view->layout.ndim)
        return lw_assign(parts.view, values);

    defer_foreign_reads();
    LW_AUTO(lw_array) *converted = cast_if_needed(destination->device, values, destination->dtype);
    lw_status status = converted ? set(&parts, converted, &own) : fail_earlier();
    resume_foreign_reads();
    return status;
}
