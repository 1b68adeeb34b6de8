// The plan, the program and the launches of a select.
#include "kernels/sort/select.h"

#include "core/base/error.h"
#include "core/device/device.h"
#include "core/device/stream.h"
#include "core/memory/buffer.h"
#include "core/program/launch.h"
#include "core/types/dtype.h"
#include "kernels/ir/sizes.h"
#include "kernels/sort/device/arguments.h"
#include "kernels/sort/device/select_arguments.h"
#include "kernels/sort/host/launches.h"
#include "kernels/sort/plan.h"

#include "arguments.text.h"
#include "order.text.h"
#include "select.text.h"
#include "select_arguments.text.h"

#include <inttypes.h>

enum {
    KEYS_PER_THREAD = 4,  // In a tile.
    SHORT_ROW = 16,       // So many keys for each lane, or fewer, are left to one warp.
    MOST_BLOCKS = 1024,   // One group adds up their counts.
    MOST_COUNT = 1 << 30, // The keys of a block, which are counted in 32 bits.
};

typedef enum select_method { COMPARED, WHOLE_ROWS, IN_BLOCKS } select_method;

typedef enum select_kernel { COMPARE, ROWS, COUNT, CHOOSE, TALLY, MOVE, KERNELS } select_kernel;

static const struct {
    const char *name;
    select_method method;
} kernel_table[KERNELS] = {
    {"select_compare", COMPARED}, {"select_rows", WHOLE_ROWS}, {"select_count", IN_BLOCKS},
    {"select_choose", IN_BLOCKS}, {"select_tally", IN_BLOCKS}, {"select_move", IN_BLOCKS},
};

// All that a program depends on. It has no padding, as its bytes are a key, which the tag keeps
// apart from those of other programs.
typedef struct select_variant {
    char tag[8];
    uint64_t infinity_bits;
    uint32_t method, key_bytes, group_size, gpu;
} select_variant;

// What the next launch gets.
typedef struct selector {
    lw_device *device;
    const select_task *task;
    select_variant variant;
    kernel *kernels[KERNELS];
    radix_elements elements[SELECT_BUFFERS];
    select_arguments arguments;
} selector;

static void write_source(const void *context, text *out) {
    const selector *s = context;
    const select_variant *is = &s->variant;

    if (is->gpu) text_add(out, "#define LW_ATOMICS\n#define LW_LATE_START\n");
    text_add(out, device_prelude(s->device));
    text_format(out, "typedef uint%" PRIu32 "_t key_bits;\ntypedef uint%d_t key_word;\n",
                8 * is->key_bytes, is->key_bytes == 8 ? 64 : 32);
    text_format(out, "#define INFINITY_BITS ((key_word)0x%" PRIx64 ")\n", is->infinity_bits);
    text_format(out, "#define GPU %" PRIu32 "\n#define LANES %" PRIu32 "\n#define WARPS 1\n",
                is->gpu, is->group_size);
    text_format(out, "#define KEYS %d\n#define COMPARES %d\n#define WHOLE_ROWS %d\n",
                KEYS_PER_THREAD, is->method == COMPARED, is->method == WHOLE_ROWS);
    text_format(out, "%s%s%s%s", arguments_text, select_arguments_text, order_text, select_text);
}

// Rows are cut into blocks only while that gives idle compute units work.
static void plan(selector *s, const radix_tuning *tuned, int64_t largest_group) {
    const select_task *task = s->task;
    const lw_capabilities *device = device_capabilities(s->device);
    int64_t lanes = (int64_t)tuned->lanes,
            threads = device->gpu ? lanes * (int64_t)tuned->warps : 1;
    threads = power_below(least(least(threads, DIGITS), largest_group));

    int64_t groups = least((int64_t)(device->compute_units * tuned->groups_per_unit), MOST_BLOCKS);
    int64_t blocks = least(divide_up(groups, task->rows * searches_per_row(task)),
                           divide_up(task->length, threads * (int64_t)tuned->keys));
    int64_t block_length = least(divide_up(task->length, blocks), MOST_COUNT);
    s->arguments.block_length = (uint32_t)block_length;
    s->arguments.blocks = (uint32_t)divide_up(task->length, block_length);

    select_method method = s->arguments.blocks > 1 ? IN_BLOCKS : WHOLE_ROWS;
    if (task->goal != SELECT_RANKS &&
        task->length <= least((int64_t)tuned->compared_length, threads * KEYS_PER_THREAD))
        method = COMPARED;
    if (method == WHOLE_ROWS && task->length <= lanes * SHORT_ROW)
        threads = least(threads, power_below(lanes));

    s->variant = (select_variant){
        .tag = "select",
        .infinity_bits = infinity_bits(task->key_dtype),
        .method = method,
        .key_bytes = (uint32_t)dtype_of(task->key_dtype)->size,
        .group_size = (uint32_t)threads,
        .gpu = device->gpu != 0,
    };
}

static void release_kernels(selector *s) {
    for (select_kernel each = 0; each < KERNELS; each++) {
        kernel_release(s->kernels[each]);
        s->kernels[each] = NULL;
    }
}

// A kernel may take smaller groups than its device does, which shows only once it is built.
static lw_status plan_and_find_kernels(selector *s) {
    radix_tuning tuned;
    TRY(radix_tuning_for(device_capabilities(s->device), &tuned));

    int64_t limit = (int64_t)device_capabilities(s->device)->max_group_size;
    do {
        release_kernels(s);
        plan(s, &tuned, limit);
        for (select_kernel each = 0; each < KERNELS; each++) {
            if (kernel_table[each].method != s->variant.method) continue;

            kernel_request request = {&s->variant, sizeof s->variant, kernel_table[each].name,
                                      write_source, s};
            TRY(kernel_get(s->device, &request, &s->kernels[each]));
            limit = least(limit, (int64_t)group_limit(s->kernels[each], false));
        }
    } while (s->variant.group_size > limit);
    return LW_OK;
}

// The task's keys stand in for the buffers that a launch does not use.
static lw_status run(selector *s, select_kernel which, int64_t groups) {
    launch_argument arguments[SELECT_BUFFERS + 1] = {
        [SELECT_BUFFERS] = {&s->arguments, sizeof s->arguments}};
    for (int i = 0; i < SELECT_BUFFERS; i++) {
        radix_elements elements = s->elements[s->elements[i].buffer ? i : ALL_KEYS];
        s->arguments.starts[i] = start_of(elements);
        arguments[i].buffer = elements.buffer;
        arguments[i].written = s->elements[i].buffer && i >= CHOSEN_KEYS;
    }

    launch_shape shape = {
        {(uint64_t)groups, 1, 1}, {s->variant.group_size, 1, 1}, .is_disposable = true};
    return launch(stream_of(s->device), s->kernels[which], &shape, SELECT_BUFFERS + 1, arguments);
}

static lw_status select_in_blocks(selector *s, int64_t searches) {
    int64_t blocks = searches * s->arguments.blocks;
    LW_AUTO(lw_buffer) *cuts = lw_buffer_create(s->device, (uint64_t)searches * sizeof(row_cut));
    LW_AUTO(lw_buffer) *counts =
        cuts ? lw_buffer_create(s->device, (uint64_t)blocks * sizeof(uint32_t[DIGITS])) : NULL;
    if (!counts) return fail_earlier();

    s->elements[CUTS].buffer = cuts;
    s->elements[COUNTS].buffer = counts;
    for (uint32_t digit = s->variant.key_bytes; digit-- > 0;) {
        s->arguments.shift = (uint8_t)(digit * DIGIT_BITS);
        TRY(run(s, COUNT, blocks));
        TRY(run(s, CHOOSE, searches));
    }
    if (s->task->goal == SELECT_RANKS) return LW_OK;

    TRY(run(s, TALLY, blocks));
    return run(s, MOVE, blocks);
}

lw_status radix_select(lw_device *device, const select_task *task) {
    if (runs_host_functions(device)) return select_on_host(device, task);

    __attribute__((cleanup(release_kernels))) selector s = {
        .device = device,
        .task = task,
        .elements = {task->keys, task->ranks, task->chosen_keys, task->chosen_places},
        .arguments = {.rows = (uint64_t)task->rows,
                      .length = (uint64_t)task->length,
                      .width = (uint64_t)task->width,
                      .rank = (uint64_t)task->rank,
                      .flip = bits_to_flip(task->key_dtype, task->is_descending),
                      .searches = (uint32_t)searches_per_row(task),
                      .has_ranks = task->goal == SELECT_RANKS,
                      .keeps_rest = task->goal == SELECT_PARTITION,
                      .writes_keys = task->chosen_keys.buffer != NULL,
                      .writes_places = task->chosen_places.buffer != NULL},
    };
    TRY(plan_and_find_kernels(&s));

    int64_t searches = task->rows * searches_per_row(task);
    if (s.variant.method == IN_BLOCKS) return select_in_blocks(&s, searches);
    if (s.variant.method == WHOLE_ROWS) return run(&s, ROWS, searches);

    int64_t rows_per_group = (int64_t)s.variant.group_size * KEYS_PER_THREAD / task->length;
    return run(&s, COMPARE, divide_up(task->rows, rows_per_group));
}
