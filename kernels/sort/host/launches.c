#include "kernels/sort/host/launches.h"

#include "core/base/error.h"
#include "core/device/device.h"
#include "core/device/stream.h"
#include "core/program/launch.h"
#include "core/program/stand_in.h"
#include "core/types/dtype.h"
#include "kernels/cpu/loops/level.h"
#include "kernels/ir/sizes.h"
#include "kernels/sort/host/serial.h"
#include "kernels/sort/host/steps.h"
#include "kernels/sort/plan.h"

typedef struct sorter {
    lw_device *device;
    kernel *kernel;
    sort_job job;
    radix_elements elements[SORT_BUFFER_COUNT];
    lw_buffer *scratch[SORT_BUFFER_COUNT];
} sorter;

static void release_sorter(sorter *s) {
    kernel_release(s->kernel);
    for (int i = 0; i < SORT_BUFFER_COUNT; i++) lw_buffer_release(s->scratch[i]);
}

const key_loops *key_loops_for(int32_t key_bytes) {
    static const key_loops *const *const lists[] = AT_EACH_LEVEL(key_loops);
    return lists[usable_vector_level()][__builtin_ctz((unsigned)key_bytes)];
}

static sort_format format_of(const radix_task *task) {
    const dtype_info *key = dtype_of(task->key_dtype);
    bool has_indices = task->sorted_values.buffer && !task->values.buffer;

    return (sort_format){
        .loops = key_loops_for(key->size),
        .by = {.infinity = infinity_bits(task->key_dtype),
               .flip = bits_to_flip(task->key_dtype, task->is_descending),
               .mask = UINT64_MAX >> (64 - task->bit_count) << task->first_bit},
        .key_bytes = key->size,
        .value_bytes = has_indices ? (int32_t)sizeof(int64_t) : task->value_bytes,
        .fraction_bits = key->fraction_bits,
    };
}

lw_status find_host_kernel(lw_device *device, const char *name, host_function *run, kernel **out) {
    const kernel_request request = {&run, sizeof run, name};

    TRY(kernel_get_loaded(device, &request, out));
    return *out ? LW_OK : kernel_add_stand_in(device, &request, &(stand_in){run}, out);
}

// The given keys stand in for the buffers that the sort does not use.
static lw_status run(sorter *s, sort_step step) {
    launch_argument arguments[SORT_BUFFER_COUNT + 1];
    for (int i = 0; i < SORT_BUFFER_COUNT; i++) {
        bool is_used = s->elements[i].buffer;
        radix_elements elements = s->elements[is_used ? i : GIVEN_KEYS];
        s->job.is_used[i] = is_used;
        arguments[i] = (launch_argument){.buffer = elements.buffer,
                                         .written = is_used && i >= SORTED_KEYS,
                                         .offset = start_of(elements)};
    }
    arguments[SORT_BUFFER_COUNT] = (launch_argument){&s->job, sizeof s->job};

    s->job.step = step;
    int64_t groups = divide_up(s->job.rows, s->job.rows_per_group) * groups_per_row(&s->job);
    launch_shape shape = {{(uint64_t)groups, 1, 1}, {1, 1, 1}, .is_disposable = true};
    return launch(stream_of(s->device), s->kernel, &shape, SORT_BUFFER_COUNT + 1, arguments);
}

// Unless the task has that buffer.
static lw_status create_scratch(sorter *s, sort_buffer which, int64_t row_bytes) {
    if (s->elements[which].buffer || row_bytes == 0) return LW_OK;

    s->scratch[which] = lw_buffer_create(s->device, (uint64_t)(s->job.rows * row_bytes));
    s->elements[which].buffer = s->scratch[which];
    return s->scratch[which] ? LW_OK : fail_earlier();
}

// Short buckets sort fastest, but a split into many is slow. So they first grow to what still fits
// the cache if the sample is somewhat off.
static int64_t bucket_count(int64_t length) {
    enum { FEW_BUCKETS = 1024, SHORT = MOST_CACHED / 4, LONG = 3 * SHORT };
    return most(least(divide_up(length, SHORT), FEW_BUCKETS), least(length / LONG, MOST_BUCKETS));
}

static lw_status sort_long_rows(sorter *s) {
    sort_job *job = &s->job;
    int64_t units = (int64_t)device_capabilities(s->device)->compute_units;
    job->rows_per_group = 1;
    job->blocks = least(divide_up(units * BLOCKS_PER_UNIT, job->rows), job->length / LEAST_SHARE);
    job->buckets = bucket_count(job->length);

    TRY(create_scratch(s, SORTED_KEYS, job->length * job->format.key_bytes));
    TRY(create_scratch(s, SPARE_KEYS, job->length * job->format.key_bytes));
    TRY(create_scratch(s, SPARE_VALUES, job->length * job->format.value_bytes));
    TRY(create_scratch(s, BUCKET_MAPS, sizeof(bucket_map)));
    TRY(create_scratch(s, BUCKET_PLACES, job->blocks * job->buckets * (int64_t)sizeof(int64_t)));

    for (sort_step step = STEP_SAMPLE; step <= STEP_SORT_BUCKETS; step++) TRY(run(s, step));
    return LW_OK;
}

lw_status sort_on_host(lw_device *device, const radix_task *task) {
    __attribute__((cleanup(release_sorter))) sorter s = {
        .device = device,
        .job = {format_of(task), .rows = task->rows, .length = task->length,
                .rows_per_group = divide_up(LEAST_SHARE, task->length)},
        .elements = {task->keys, task->values, task->sorted_keys, task->sorted_values},
    };
    TRY(find_host_kernel(device, "sort", run_sort_step, &s.kernel));
    return task->length <= MOST_CACHED ? run(&s, STEP_SORT_ROWS) : sort_long_rows(&s);
}
