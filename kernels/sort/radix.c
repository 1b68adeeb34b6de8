// The launches of a sort.
#include "kernels/sort/radix.h"

#include "core/base/error.h"
#include "core/device/device.h"
#include "core/device/stream.h"
#include "core/memory/buffer.h"
#include "core/program/launch.h"
#include "core/program/stand_in.h"
#include "kernels/ir/sizes.h"
#include "kernels/sort/device/arguments.h"
#include "kernels/sort/host/launches.h"
#include "kernels/sort/program.h"

typedef enum sort_kernel {
    SORT_ROWS,
    SORT_COUNT,
    SORT_OFFSETS,
    SORT_SCATTER,
    SORT_KERNELS
} sort_kernel;

// What the next launch gets.
typedef struct sorter {
    lw_device *device;
    const radix_task *task;
    radix_plan plan;
    kernel *kernels[SORT_KERNELS];
    radix_elements elements[SORT_BUFFERS];
    sort_arguments arguments;
} sorter;

static void release_kernels(sorter *s) {
    for (sort_kernel each = 0; each < SORT_KERNELS; each++) {
        kernel_release(s->kernels[each]);
        s->kernels[each] = NULL;
    }
}

// Lowers `limit` to the largest group that all of the plan's kernels can run.
static lw_status find_kernels(sorter *s, uint64_t *limit) {
    static const char *const names[] = {"sort_rows", "sort_count", "sort_offsets", "sort_scatter"};

    for (sort_kernel each = 0; each < SORT_KERNELS; each++) {
        if (takes_one_launch(&s->plan.variant) != (each == SORT_ROWS)) continue;

        TRY(radix_kernel(s->device, &s->plan.variant, names[each], &s->kernels[each]));
        uint64_t own = group_limit(s->kernels[each], false);
        if (own < *limit) *limit = own;
    }
    return LW_OK;
}

// A kernel may take smaller groups than its device does, which shows only once it is built.
static lw_status plan_sort(sorter *s) {
    lw_capabilities limited = *device_capabilities(s->device);
    do {
        release_kernels(s);
        TRY(radix_plan_for(&limited, s->task, &s->plan));
        TRY(find_kernels(s, &limited.max_group_size));
    } while ((uint64_t)radix_group_size(&s->plan.variant) > limited.max_group_size);
    return LW_OK;
}

// The task's keys stand in for the buffers that a launch does not use.
static lw_status run(sorter *s, sort_kernel which, int64_t groups) {
    launch_argument arguments[SORT_BUFFERS + 1];
    for (int i = 0; i < SORT_BUFFERS; i++) {
        bool is_used = s->elements[i].buffer;
        radix_elements elements = is_used ? s->elements[i] : s->task->keys;
        s->arguments.starts[i] = start_of(elements);
        arguments[i] = (launch_argument){.buffer = elements.buffer,
                                         .written = is_used && i != KEYS_IN && i != VALUES_IN};
    }
    s->arguments.writes_keys = s->elements[KEYS_OUT].buffer != NULL;
    arguments[SORT_BUFFERS] = (launch_argument){&s->arguments, sizeof s->arguments};

    launch_shape shape = {
        .groups = {(uint64_t)groups, 1, 1},
        .group_size = {(uint64_t)radix_group_size(&s->plan.variant), 1, 1},
        .is_disposable = true,
    };
    return launch(stream_of(s->device), s->kernels[which], &shape, SORT_BUFFERS + 1, arguments);
}

// With a group for each `share` tiles of each row.
static lw_status run_blocks(sorter *s, sort_kernel which, int64_t share) {
    int64_t blocks = divide_up(s->plan.tiles, share);
    s->arguments.share = (uint32_t)share;
    s->arguments.blocks = (uint32_t)blocks;
    return run(s, which, s->task->rows * blocks);
}

// Chained passes have a line of counts for each digit of a row, and one of signals for each tile.
static lw_status create_tables(sorter *s, lw_buffer **out) {
    const radix_plan *plan = &s->plan;
    bool is_chained = plan->variant.method == CHAINED_PASSES;
    int64_t lines = is_chained
                        ? TICKET_LINES + s->task->rows * (plan->variant.key_bytes + plan->tiles)
                        : s->task->rows * divide_up(plan->tiles, plan->share);
    uint64_t bytes = (uint64_t)lines * DIGITS * plan->variant.place_bytes;

    s->elements[TABLES].buffer = *out = lw_buffer_create(s->device, bytes);
    if (!*out) return fail_earlier();
    if (!is_chained) return LW_OK;
    return lw_buffer_fill(*out, 0, &(uint32_t){0}, sizeof(uint32_t), bytes, stream_of(s->device));
}

static lw_status count_all_digits(sorter *s) {
    TRY(run_blocks(s, SORT_COUNT, s->plan.share));
    s->arguments.blocks = 1;
    return run(s, SORT_OFFSETS, s->task->rows * s->plan.variant.key_bytes);
}

static lw_status run_pass(sorter *s, int32_t pass) {
    int32_t bits_left = s->task->bit_count - pass * DIGIT_BITS;
    s->arguments.pass = (uint8_t)pass;
    s->arguments.is_last_pass = bits_left <= DIGIT_BITS;
    s->arguments.first_bit = (uint8_t)(s->task->first_bit + pass * DIGIT_BITS);
    s->arguments.bit_count = (uint8_t)(bits_left < DIGIT_BITS ? bits_left : DIGIT_BITS);
    if (s->plan.variant.method == CHAINED_PASSES) return run_blocks(s, SORT_SCATTER, 1);

    TRY(run_blocks(s, SORT_COUNT, s->plan.share));
    TRY(run(s, SORT_OFFSETS, s->task->rows));
    return run_blocks(s, SORT_SCATTER, s->plan.share);
}

static lw_status create_spare(const sorter *s, bool is_needed, uint32_t element_bytes,
                              lw_buffer **out) {
    if (!is_needed || element_bytes == 0) return LW_OK;

    *out = lw_buffer_create(s->device, (uint64_t)(s->task->rows * s->task->length) * element_bytes);
    return *out ? LW_OK : fail_earlier();
}

// Elements go to and fro between the outputs and spare buffers, and end in the outputs.
static lw_status sort_long_rows(sorter *s) {
    const radix_task *task = s->task;
    const radix_variant *is = &s->plan.variant;
    int32_t passes = (int32_t)divide_up(task->bit_count, DIGIT_BITS);

    LW_AUTO(lw_buffer) *spare_keys = NULL;
    LW_AUTO(lw_buffer) *spare_values = NULL;
    LW_AUTO(lw_buffer) *unwanted_keys = NULL;
    LW_AUTO(lw_buffer) *tables = NULL;
    TRY(create_spare(s, passes > 1, is->key_bytes, &spare_keys));
    TRY(create_spare(s, passes > 1, is->value_bytes, &spare_values));
    TRY(create_spare(s, passes > 2 && !task->sorted_keys.buffer, is->key_bytes, &unwanted_keys));
    TRY(create_tables(s, &tables));
    if (is->method == CHAINED_PASSES) TRY(count_all_digits(s));

    for (int32_t pass = 0; pass < passes; pass++) {
        int32_t later_passes = passes - 1 - pass;
        s->elements[KEYS_OUT] = later_passes % 2 ? (radix_elements){spare_keys} : task->sorted_keys;
        s->elements[VALUES_OUT] =
            later_passes % 2 ? (radix_elements){spare_values} : task->sorted_values;
        if (later_passes && !s->elements[KEYS_OUT].buffer)
            s->elements[KEYS_OUT].buffer = unwanted_keys;
        TRY(run_pass(s, pass));

        s->elements[KEYS_IN] = s->elements[KEYS_OUT];
        s->elements[VALUES_IN] = s->elements[VALUES_OUT];
    }
    return LW_OK;
}

lw_status radix_sort(lw_device *device, const radix_task *task) {
    if (runs_host_functions(device)) return sort_on_host(device, task);

    __attribute__((cleanup(release_kernels))) sorter s = {
        .device = device,
        .task = task,
        .elements = {[KEYS_IN] = task->keys,
                     [KEYS_OUT] = task->sorted_keys,
                     [VALUES_IN] = task->values,
                     [VALUES_OUT] = task->sorted_values},
    };
    TRY(plan_sort(&s));

    s.arguments = (sort_arguments){
        .rows = (uint64_t)task->rows,
        .length = (uint64_t)task->length,
        .flip = bits_to_flip(task->key_dtype, task->is_descending),
        .share = (uint32_t)s.plan.share,
        .ahead = (uint32_t)s.plan.ahead,
        .first_bit = (uint8_t)task->first_bit,
        .bit_count = (uint8_t)task->bit_count,
    };
    if (!takes_one_launch(&s.plan.variant)) return sort_long_rows(&s);
    return run(&s, SORT_ROWS, divide_up(task->rows, s.plan.share));
}
