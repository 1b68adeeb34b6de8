// The launches of the host's select.
#include "core/base/error.h"
#include "core/device/device.h"
#include "core/device/stream.h"
#include "core/program/launch.h"
#include "core/types/dtype.h"
#include "kernels/ir/sizes.h"
#include "kernels/sort/host/launches.h"
#include "kernels/sort/host/select_steps.h"
#include "kernels/sort/plan.h"

typedef struct selector {
    lw_device *device;
    kernel *kernel;
    select_job job;
    radix_elements elements[SELECT_BUFFER_COUNT];
} selector;

static void release_selector(selector *s) {
    kernel_release(s->kernel);
    for (int i = CANDIDATES; i < SELECT_BUFFER_COUNT; i++) lw_buffer_release(s->elements[i].buffer);
}

// The keys stand in for the buffers that the select does not use.
static lw_status run(selector *s, select_step step) {
    select_job *job = &s->job;
    launch_argument arguments[SELECT_BUFFER_COUNT + 1] = {
        [SELECT_BUFFER_COUNT] = {job, sizeof *job}};
    for (int i = 0; i < SELECT_BUFFER_COUNT; i++) {
        job->is_used[i] = s->elements[i].buffer;
        radix_elements elements = s->elements[job->is_used[i] ? i : ROW_KEYS];
        arguments[i].buffer = elements.buffer;
        arguments[i].offset = start_of(elements);
        arguments[i].written = job->is_used[i] && i >= RESULT_KEYS;
    }

    job->step = step;
    int64_t groups = divide_up(job->rows, job->rows_per_group) * select_groups_per_row(job);
    launch_shape shape = {{(uint64_t)groups, 1, 1}, {1, 1, 1}, .is_disposable = true};
    return launch(stream_of(s->device), s->kernel, &shape, SELECT_BUFFER_COUNT + 1, arguments);
}

static lw_status create_scratch(selector *s, select_buffer which, int64_t row_bytes) {
    s->elements[which].buffer = lw_buffer_create(s->device, (uint64_t)(s->job.rows * row_bytes));
    return s->elements[which].buffer ? LW_OK : fail_earlier();
}

static lw_status select_in_long_rows(selector *s, const select_task *task) {
    select_job *job = &s->job;
    int64_t units = (int64_t)device_capabilities(s->device)->compute_units;
    int64_t busy = units > 1 ? divide_up(units * BLOCKS_PER_UNIT, job->rows) : 1;
    job->blocks = least(busy, job->length / MOST_SEARCHED);

    TRY(create_scratch(s, CANDIDATES, job->length * job->key_bytes));
    TRY(create_scratch(s, ROW_SEARCHES, sizeof(row_search)));
    TRY(create_scratch(s, BLOCK_TALLIES, job->blocks * (int64_t)sizeof(key_tally)));

    select_step last = task->goal == SELECT_RANKS ? SELECT_CUT : SELECT_MOVE;
    for (job->search = 0; job->search < searches_per_row(task); job->search++)
        for (select_step step = SELECT_BOUNDS; step <= last; step++) TRY(run(s, step));
    return LW_OK;
}

lw_status select_on_host(lw_device *device, const select_task *task) {
    int32_t key_bytes = dtype_of(task->key_dtype)->size;
    ordering by = {.infinity = infinity_bits(task->key_dtype),
                   .flip = bits_to_flip(task->key_dtype, task->is_descending),
                   .mask = UINT64_MAX >> (64 - 8 * key_bytes)};

    __attribute__((cleanup(release_selector))) selector s = {
        .device = device,
        .job = {key_loops_for(key_bytes), by, key_bytes,
                .keeps_rest = task->goal == SELECT_PARTITION, .rows = task->rows,
                .length = task->length, .width = task->width, .rank = task->rank,
                .rows_per_group = divide_up(LEAST_SHARE, task->length)},
        .elements = {task->keys, task->ranks, task->chosen_keys, task->chosen_places},
    };
    TRY(find_host_kernel(device, "select", run_select_step, &s.kernel));
    return task->length <= MOST_SEARCHED ? run(&s, SELECT_ROWS) : select_in_long_rows(&s, task);
}
