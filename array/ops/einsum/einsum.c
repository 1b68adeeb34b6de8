// An einsum as views, sums and products of two arrays.
//
// Each operand becomes a term: a view with one axis for each of its labels, and none of extent 1.
// Two terms at a time are replaced by their product, which is at once summed along the labels that
// neither the result nor another term has.
#include "array/ops/einsum/order.h"
#include "array/ops/operands.h"
#include "array/primitives/cast.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/types/dtype.h"

#include <lanewise/elementwise.h>
#include <lanewise/fold.h>
#include <lanewise/linalg.h>

#include <stdlib.h>

typedef struct term {
    lw_array *array; // Owned.
    label_list labels;
} term;

typedef struct contraction {
    equation equation;
    lw_device *device;
    lw_dtype dtype;
    lw_matmul_options matmul;
    int32_t count;
    term terms[LW_MAX_EINSUM_OPERANDS];
} contraction;

static void contraction_release(contraction *c) {
    for (int32_t i = 0; c && i < c->count; i++) lw_array_release(c->terms[i].array);
    free(c);
}

LW_DEFINE_AUTO(contraction)

// Takes over `array`, and passes on the failure if that is NULL.
static lw_status replace_term(term *old, lw_array *array, const label_list *labels) {
    lw_array_release(old->array);
    *old = (term){array, *labels};
    return array ? LW_OK : fail_earlier();
}

// Labels and views

// Appends those of `from` that are `wanted` and that the list lacks.
static lw_status add_labels(label_list *list, const label_list *from, label_set wanted) {
    for (const label *each = from->at; each < from->at + from->count; each++) {
        if (!has_label(wanted & ~set_of_labels(list), *each)) continue;
        if (list->count == LW_MAX_DIMS)
            return FAIL(LW_ERROR_SHAPE,
                        "the products span more than %d axes: merge some by a reshape",
                        LW_MAX_DIMS);

        list->at[list->count++] = *each;
    }
    return LW_OK;
}

static int64_t stride_of(const term *t, label which) {
    int64_t stride = 0;
    for (int32_t axis = 0; axis < t->labels.count; axis++)
        if (t->labels.at[axis] == which && t->array->layout.shape[axis] > 1)
            stride += t->array->layout.strides[axis];
    return stride;
}

static layout shape_of(const equation *e, const label_list *labels) {
    layout shape = {labels->count};
    for (int32_t axis = 0; axis < shape.ndim; axis++)
        shape.shape[axis] = e->extents[labels->at[axis]];
    return shape;
}

// A view with these axes. It takes the diagonal of a label that the term repeats, and is broadcast
// along one that the term lacks.
static lw_array *arranged(const equation *e, const term *t, const label_list *labels) {
    layout where = shape_of(e, labels);
    TRY_NULL(
        layout_contiguous(where.ndim, where.shape, dtype_of(t->array->dtype)->size, &(layout){0}));

    where.offset = t->array->layout.offset;
    for (int32_t axis = 0; axis < where.ndim; axis++)
        where.strides[axis] = stride_of(t, labels->at[axis]);
    return array_view(t->array, &where);
}

// The labels of an operand's axes that have several elements, from the farthest apart in memory to
// the closest. In this order, neighbouring axes can be merged wherever any order allows that.
static label_list in_memory_order(const term *t) {
    label_list sorted = {0};
    for (int32_t axis = 0; axis < t->labels.count; axis++) {
        label own = t->labels.at[axis];
        if (t->array->layout.shape[axis] == 1 || has_label(set_of_labels(&sorted), own)) continue;

        int32_t at = sorted.count++;
        for (; at > 0 && llabs(stride_of(t, sorted.at[at - 1])) < llabs(stride_of(t, own)); at--)
            sorted.at[at] = sorted.at[at - 1];
        sorted.at[at] = own;
    }
    return sorted;
}

// The labels that the result needs, or any term but these two.
static label_set needed_beyond(const contraction *c, const term *a, const term *b) {
    label_set needed = set_of_labels(&c->equation.result);
    for (const term *each = c->terms; each < c->terms + c->count; each++)
        if (each != a && each != b) needed |= set_of_labels(&each->labels);
    return needed;
}

// Sums and products

// Replaces `a` by its products with `b`, which may be NULL, summed along all but the `kept` labels.
static lw_status sum_products(const contraction *c, term *a, const term *b, label_set kept) {
    const term *last = b ? b : a;
    label_set own = set_of_labels(&a->labels) | set_of_labels(&last->labels);
    label_list labels = {0};
    TRY(add_labels(&labels, &c->equation.result, own));
    TRY(add_labels(&labels, &a->labels, kept));
    TRY(add_labels(&labels, &last->labels, kept));

    label_list all = labels;
    TRY(add_labels(&all, &a->labels, own));
    TRY(add_labels(&all, &last->labels, own));

    int32_t summed[LW_MAX_DIMS], summed_count = all.count - labels.count;
    for (int32_t i = 0; i < summed_count; i++) summed[i] = labels.count + i;

    lw_reduce_options options = {sizeof options, .dtype = computed_dtype(c->dtype)};
    LW_AUTO(lw_array) *left = arranged(&c->equation, a, &all);
    LW_AUTO(lw_array) *right = b ? arranged(&c->equation, b, &all) : NULL;
    LW_AUTO(lw_array) *wide = on_device_as(c->device, left, options.dtype);
    LW_AUTO(lw_array) *products = b ? lw_multiply(wide, right) : lw_array_retain(wide);
    return replace_term(a,
                        summed_count ? lw_sum(products, summed_count, summed, &options)
                                     : lw_array_retain(products),
                        &labels);
}

// The term as a batch of matrices. That is a copy if strides cannot merge their axes.
static lw_array *as_matrices(const equation *e, const term *t, const label_list *batch,
                             const label_list *rows, const label_list *columns) {
    label_list all = *batch;
    TRY_NULL(add_labels(&all, rows, set_of_labels(rows)));
    TRY_NULL(add_labels(&all, columns, set_of_labels(columns)));

    layout shape = shape_of(e, batch), down = shape_of(e, rows), across = shape_of(e, columns);
    shape.shape[shape.ndim++] = layout_size(&down);
    shape.shape[shape.ndim++] = layout_size(&across);

    LW_AUTO(lw_array) *ordered = arranged(e, t, &all);
    return lw_reshape(ordered, shape.ndim, shape.shape);
}

// The same as sum_products, into `out`, for terms that share a summed label and each have their
// own.
static lw_status multiply_matrices(const contraction *c, const term *a, const term *b,
                                   label_set kept, term *out) {
    const equation *e = &c->equation;
    label_set shared = set_of_labels(&a->labels) & set_of_labels(&b->labels);
    const term *larger = array_bytes(a->array) >= array_bytes(b->array) ? a : b;

    label_list batch = {0}, rows = {0}, depth = {0}, columns = {0};
    TRY(add_labels(&batch, &larger->labels, shared & kept));
    TRY(add_labels(&rows, &a->labels, ~shared));
    TRY(add_labels(&depth, &larger->labels, shared & ~kept));
    TRY(add_labels(&columns, &b->labels, ~shared));

    label_list labels = batch;
    TRY(add_labels(&labels, &rows, kept));
    TRY(add_labels(&labels, &columns, kept));

    layout shape = shape_of(e, &labels);
    LW_AUTO(lw_array) *left = as_matrices(e, a, &batch, &rows, &depth);
    LW_AUTO(lw_array) *right = as_matrices(e, b, &batch, &depth, &columns);
    LW_AUTO(lw_array) *product = lw_matmul(left, right, &c->matmul);
    return replace_term(out, lw_reshape(product, shape.ndim, shape.shape), &labels);
}

// Whether the result's last axis of those with these labels is among the first set.
static bool ends_among(const label_list *result, label_set first, label_set second) {
    int32_t axis = result->count - 1;
    while (axis >= 0 && !has_label(first | second, result->at[axis])) axis--;
    return axis >= 0 && has_label(first, result->at[axis]);
}

static lw_status multiply_terms(const contraction *c, term *a, const term *b) {
    label_set kept = needed_beyond(c, a, b);
    label_set of_a = set_of_labels(&a->labels), of_b = set_of_labels(&b->labels);
    label_set only_a = of_a & ~of_b, only_b = of_b & ~of_a;
    if (!only_a || !only_b || !(of_a & of_b & ~kept)) return sum_products(c, a, b, kept);

    bool swaps = ends_among(&c->equation.result, only_a, only_b);
    return multiply_matrices(c, swaps ? b : a, swaps ? a : b, kept, a);
}

// The steps

// The 16-bit floats are rounded once, so only a single product may take them as they are.
static lw_status add_terms(contraction *c, int32_t count, lw_array *const *operands) {
    for (; c->count < count; c->count++) {
        lw_array *x = operands[c->count];
        TRY(check_conversion(x, c->dtype, "the product"));

        LW_AUTO(lw_array) *typed = on_device_as(c->device, x, c->dtype);
        LW_AUTO(lw_array) *wide =
            on_device_as(c->device, typed, count > 2 ? computed_dtype(c->dtype) : c->dtype);
        if (!wide) return fail_earlier();

        term given = {wide, c->equation.operands[c->count]};
        label_list labels = in_memory_order(&given);
        TRY(replace_term(&c->terms[c->count], arranged(&c->equation, &given, &labels), &labels));
    }
    return LW_OK;
}

static lw_status sum_own_labels(contraction *c) {
    for (term *each = c->terms; each < c->terms + c->count; each++) {
        label_set kept = needed_beyond(c, each, each);
        if (set_of_labels(&each->labels) & ~kept) TRY(sum_products(c, each, NULL, kept));
    }
    return LW_OK;
}

static lw_status multiply_next_pair(contraction *c) {
    label_set labels[LW_MAX_EINSUM_OPERANDS];
    for (int32_t i = 0; i < c->count; i++) labels[i] = set_of_labels(&c->terms[i].labels);

    operand_pair next = choose_pair(&c->equation, c->count, labels);
    TRY(multiply_terms(c, &c->terms[next.first], &c->terms[next.second]));

    lw_array_release(c->terms[next.second].array);
    c->terms[next.second] = c->terms[--c->count];
    return LW_OK;
}

static lw_array *contract(contraction *c, int32_t count, lw_array *const *operands) {
    TRY_NULL(add_terms(c, count, operands));

    // A sum of no products is zero, even if a factor outside it is not finite.
    label_set all = needed_beyond(c, NULL, NULL);
    layout shape = shape_of(&c->equation, &c->equation.result);
    if (count > 1 && size_of_labels(&c->equation, all) == 0)
        return lw_zeros(c->device, c->dtype, shape.ndim, shape.shape);

    TRY_NULL(sum_own_labels(c));
    while (c->count > 1) TRY_NULL(multiply_next_pair(c));

    LW_AUTO(lw_array) *result = arranged(&c->equation, c->terms, &c->equation.result);
    if (!result) return NULL;

    bool is_view = result->storage == operands[0]->storage;
    bool is_ready = result->dtype == c->dtype && (is_view || array_is_contiguous(result));
    return is_ready ? lw_array_retain(result) : lw_astype(result, c->dtype);
}

lw_array *lw_einsum(const char *subscripts, int32_t count, lw_array *const *operands,
                    const lw_einsum_options *options) {
    ENTER();
    lw_einsum_options own;
    TRY_NULL(check_list(count, operands));
    TRY_NULL(options_read(&own, sizeof own, options));

    LW_AUTO(contraction) *c = allocate(sizeof *c);
    if (!c) return NULL;
    TRY_NULL(read_equation(subscripts, count, operands, &c->equation));
    TRY_NULL(check_numbers(count, operands, &c->device, &c->dtype));

    if (own.dtype != LW_INFER) c->dtype = own.dtype;
    TRY_NULL(dtype_check(c->dtype));
    c->matmul = (lw_matmul_options){sizeof c->matmul, own.allow_tf32};
    return AS_ONE_CALL(contract(c, count, operands));
}
