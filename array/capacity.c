#include "array/capacity.h"

#include "array/write.h"
#include "core/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/fold.h>

#include <inttypes.h>

// Results that fill less than this part of their room are copied, so that they do not keep it all.
enum { LOOSEST_FIT = 4 };

typedef struct packing {
    lw_device *device;
    int32_t axis;
    int64_t room;
    lw_array *places;

    // The results that are wanted, and then the count. These arrays are owned.
    int32_t write_count;
    array_write writes[1 + MAX_KEPT];
    lw_array **outputs[1 + MAX_KEPT];
} packing;

static void packing_free(packing *task) {
    lw_array_release(task->places);
    for (int32_t i = 0; i < task->write_count; i++) {
        lw_array_release(task->writes[i].to.array);
        lw_array_release(task->writes[i].places);
    }
}

static int32_t axis_of(const packing *task, const lw_array *x) {
    return x->layout.ndim == 1 ? 0 : task->axis;
}

// Takes over `destination` and `places`.
static lw_status add_write(packing *task, lw_array *destination, lw_array *values, lw_array *places,
                           lw_array **output) {
    array_write *added = &task->writes[task->write_count];
    task->outputs[task->write_count++] = output;
    *added = (array_write){{destination}, values, places};
    if (!destination || !places) return lw_error_status();

    added->to = rows_along(destination, axis_of(task, destination));
    return LW_OK;
}

// Only the last rank has a place in the count's one item.
static lw_status add_count(packing *task, lw_array *ranks) {
    int64_t length = ranks->layout.shape[0];
    LW_AUTO(lw_array) *numbers = places_along(task->device, &ranks->layout, 0);
    lw_array *count = (length ? lw_empty : lw_zeros)(task->device, LW_INT64, 1, (int64_t[]){1});
    return add_write(task, count, ranks, lw_flip(numbers, LW_ALL_AXES, NULL), NULL);
}

static lw_status add_result(packing *task, lw_array *source, lw_array **output) {
    int32_t axis = axis_of(task, source);
    layout shape = source->layout;
    shape.shape[axis] = task->room;

    lw_array *result = lw_empty(task->device, source->dtype, shape.ndim, shape.shape);
    return add_write(task, result, source, laid_along(task->places, source->layout.ndim, axis),
                     output);
}

static lw_array *with_zeros_beyond(const packing *task, lw_array *result, lw_array *count) {
    int32_t axis = axis_of(task, result);
    LW_AUTO(lw_array) *all = places_along(task->device, &result->layout, axis);
    LW_AUTO(lw_array) *places = lw_map(place_function("place_if_beyond", place_dtype(task->room)),
                                       2, (lw_array *[]){all, count});
    LW_AUTO(lw_array) *zero = lw_zeros(task->device, result->dtype, 0, NULL);
    if (!places) return NULL;

    TRY_NULL(write_all(1, &(array_write){rows_along(result, axis), zero, places}));
    return lw_array_retain(result);
}

static lw_array *cut_to(const packing *task, lw_array *result, int64_t length) {
    LW_AUTO(lw_array) *kept = lw_slice(result, axis_of(task, result), 0, length, 1);
    if (!kept) return NULL;

    bool can_stay = axis_of(task, result) == 0 && length >= task->room / LOOSEST_FIT;
    return can_stay ? lw_array_retain(kept) : lw_copy(kept);
}

static lw_status hand_over(packing *task, int64_t capacity, lw_array **count) {
    LW_AUTO(lw_array) *total = lw_index(task->writes[task->write_count - 1].to.array, 0, 0);
    int64_t length = 0;
    if (!total) return lw_error_status();
    if (capacity == LW_FIT) TRY(lw_array_read(total, &length, sizeof length));

    for (int32_t i = 0; i < task->write_count - 1; i++) {
        lw_array *result = task->writes[i].to.array;
        *task->outputs[i] = capacity == LW_FIT ? cut_to(task, result, length)
                                               : with_zeros_beyond(task, result, total);
        if (!*task->outputs[i]) return lw_error_status();
    }
    if (count) *count = lw_array_retain(total);
    return LW_OK;
}

static lw_array *ranks_of(lw_array *mask) {
    return lw_cumulative_sum(
        mask, 0, LW_OPTIONS(lw_scan_options, .dtype = place_dtype(mask->layout.shape[0])));
}

static lw_status pack(lw_array *mask, lw_array *given_ranks, int32_t axis, int64_t capacity,
                      int32_t source_count, lw_array *const *sources, lw_array **const *results,
                      lw_array **count) {
    __attribute__((cleanup(packing_free))) packing task = {.axis = axis};
    TRY(require_device(1, &mask, &task.device));
    if (capacity < LW_FIT)
        return FAIL(LW_ERROR_ARGUMENT, "the capacity is 0 or more, or LW_FIT, not %" PRId64,
                    capacity);

    LW_AUTO(lw_array) *ranks = given_ranks ? lw_array_retain(given_ranks) : ranks_of(mask);
    if (!ranks) return lw_error_status();

    task.room = capacity == LW_FIT ? mask->layout.shape[0] : capacity;
    task.places =
        lw_map(place_function("place_of_rank", ranks->dtype), 2, (lw_array *[]){ranks, mask});
    for (int32_t i = 0; i < source_count; i++)
        if (results[i])
            TRY(sources[i] ? add_result(&task, sources[i], results[i]) : fail_earlier());
    TRY(add_count(&task, ranks));

    TRY(write_all(task.write_count, task.writes));
    return hand_over(&task, capacity, count);
}

lw_status keep_marked(lw_array *mask, lw_array *ranks, int32_t axis, int64_t capacity,
                      int32_t source_count, lw_array *const *sources, lw_array **const *results,
                      lw_array **count) {
    if (count) *count = NULL;
    for (int32_t i = 0; i < source_count; i++)
        if (results[i]) *results[i] = NULL;

    defer_foreign_reads();
    lw_status status = pack(mask, ranks, axis, capacity, source_count, sources, results, count);
    resume_foreign_reads();

    for (int32_t i = 0; i < source_count && status != LW_OK; i++) {
        if (!results[i]) continue;

        lw_array_release(*results[i]);
        *results[i] = NULL;
    }
    return status;
}
