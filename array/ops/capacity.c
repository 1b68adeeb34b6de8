#include "array/ops/capacity.h"

#include "array/primitives/write.h"
#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/fold.h>

#include <inttypes.h>
#include <math.h>

// Results that fill less than this part of their room are copied, so that they do not keep it all.
enum { LOOSEST_FIT = 4 };

// Up to this many bytes, LW_FIT makes room for every element. Beyond, the mask is sampled first,
// which costs a launch and a wait where counting it all would cost a pass.
enum { FREE_ROOM_BYTES = 32 << 20, SAMPLE_LENGTH = 1 << 14 };

enum { UNKNOWN_LENGTH = -1 };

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
                           lw_array **given_to) {
    array_write *added = &task->writes[task->write_count];
    task->outputs[task->write_count++] = given_to;
    *added = (array_write){{destination}, values, places};
    if (!destination || !places) return lw_error_status();

    added->to = rows_along(destination, axis_of(task, destination));
    return LW_OK;
}

// Only the last rank has a place in the count's one element.
static lw_status add_count(packing *task, lw_array *ranks) {
    int64_t length = ranks->layout.shape[0];
    LW_AUTO(lw_array) *numbers = places_along(task->device, &ranks->layout, 0);
    lw_array *count = (length ? lw_empty : lw_zeros)(task->device, LW_INT64, 1, (int64_t[]){1});
    return add_write(task, count, ranks, lw_flip(numbers, LW_ALL_AXES, NULL), NULL);
}

static lw_status add_result(packing *task, lw_array *source, lw_array **given_to) {
    int32_t axis = axis_of(task, source);
    layout shape = source->layout;
    shape.shape[axis] = task->room;

    lw_array *result = lw_empty(task->device, source->dtype, shape.ndim, shape.shape);
    return add_write(task, result, source, laid_along(task->places, source->layout.ndim, axis),
                     given_to);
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

static lw_array *count_of(const packing *task) {
    return lw_index(task->writes[task->write_count - 1].to.array, 0, 0);
}

// `length` is the true one, or UNKNOWN_LENGTH where the results keep all their room.
static lw_status hand_over(packing *task, int64_t length, lw_array **count) {
    LW_AUTO(lw_array) *total = count_of(task);
    if (!total) return lw_error_status();

    for (int32_t i = 0; i < task->write_count - 1; i++) {
        lw_array *result = task->writes[i].to.array;
        *task->outputs[i] = length == UNKNOWN_LENGTH ? with_zeros_beyond(task, result, total)
                                                     : cut_to(task, result, length);
        if (!*task->outputs[i]) return lw_error_status();
    }
    if (count) *count = lw_array_retain(total);
    return LW_OK;
}

// What keep_marked was given.
typedef struct marked {
    lw_array *mask, *ranks;
    int32_t axis, source_count;
    lw_array *const *sources;
    lw_array **const *results;
} marked;

// Few masks have more true elements than this: four standard deviations above the estimate.
static lw_status estimate_room(lw_array *mask, int64_t *room) {
    int64_t length = mask->layout.shape[0];
    int64_t step = length / SAMPLE_LENGTH | 1;
    LW_AUTO(lw_array) *sample = lw_slice(mask, 0, 0, length, step);
    LW_AUTO(lw_array) *total = lw_sum(sample, LW_ALL_AXES, NULL, NULL);
    if (!total) return lw_error_status();

    int64_t hits;
    TRY(lw_evaluate_first_pass(1, &total));
    TRY(lw_array_read(total, &hits, sizeof hits));

    int64_t likely_most = step == 1 ? hits : (hits + 4 * (int64_t)sqrt((double)hits) + 16) * step;
    *room = likely_most < length ? likely_most : length;
    return LW_OK;
}

static lw_status choose_room(const marked *elements, int64_t *room) {
    double bytes = 0;
    for (int32_t i = 0; i < elements->source_count; i++)
        if (elements->results[i]) bytes += (double)array_bytes(elements->sources[i]);

    *room = elements->mask->layout.shape[0];
    return bytes > FREE_ROOM_BYTES ? estimate_room(elements->mask, room) : LW_OK;
}

static lw_array *ranks_of(lw_array *mask) {
    return lw_cumulative_sum(
        mask, 0, LW_OPTIONS(lw_scan_options, .dtype = place_dtype(mask->layout.shape[0])));
}

static lw_status pack(const marked *elements, int64_t room, packing *task) {
    lw_array *mask = elements->mask;
    *task = (packing){mask->device, elements->axis, room};
    LW_AUTO(lw_array) *ranks = elements->ranks ? lw_array_retain(elements->ranks) : ranks_of(mask);
    if (!ranks) return lw_error_status();

    task->places =
        lw_map(place_function("place_of_rank", ranks->dtype), 2, (lw_array *[]){ranks, mask});
    for (int32_t i = 0; i < elements->source_count; i++)
        if (elements->results[i]) TRY(add_result(task, elements->sources[i], elements->results[i]));
    TRY(add_count(task, ranks));

    return write_all(task->write_count, task->writes);
}

static lw_status pack_to_fit(const marked *elements, packing *task, int64_t *length) {
    int64_t room;
    TRY(choose_room(elements, &room));
    TRY(pack(elements, room, task));

    LW_AUTO(lw_array) *total = count_of(task);
    TRY(lw_array_read(total, length, sizeof *length));
    if (*length <= room) return LW_OK;

    packing_free(task);
    return pack(elements, *length, task);
}

static lw_status keep(const marked *elements, int64_t capacity, lw_array **count) {
    TRY(require_device(1, &elements->mask, &(lw_device *){NULL}));
    for (int32_t i = 0; i < elements->source_count; i++)
        if (elements->results[i] && !elements->sources[i]) return fail_earlier();
    if (capacity < LW_FIT)
        return FAIL(LW_ERROR_ARGUMENT, "the capacity is 0 or more, or LW_FIT, not %" PRId64,
                    capacity);

    __attribute__((cleanup(packing_free))) packing task = {0};
    int64_t length = UNKNOWN_LENGTH;
    TRY(capacity == LW_FIT ? pack_to_fit(elements, &task, &length)
                           : pack(elements, capacity, &task));
    return hand_over(&task, length, count);
}

lw_status keep_marked(lw_array *mask, lw_array *ranks, int32_t axis, int64_t capacity,
                      int32_t source_count, lw_array *const *sources, lw_array **const *results,
                      lw_array **count) {
    if (count) *count = NULL;
    for (int32_t i = 0; i < source_count; i++)
        if (results[i]) *results[i] = NULL;

    defer_foreign_reads();
    lw_status status =
        keep(&(marked){mask, ranks, axis, source_count, sources, results}, capacity, count);
    resume_foreign_reads();

    for (int32_t i = 0; i < source_count && status != LW_OK; i++) {
        if (!results[i]) continue;

        lw_array_release(*results[i]);
        *results[i] = NULL;
    }
    return status;
}
