#include "kernels/sort/plan.h"

#include "core/base/error.h"
#include "core/types/dtype.h"
#include "kernels/ir/sizes.h"
#include "kernels/sort/device/arguments.h"

enum {
    MAX_TILE = 1 << 15,   // Places in a tile have 16 bits.
    MAX_NARROW = 1 << 30, // A signal has two bits of state beside its count.
};

uint64_t bits_to_flip(lw_dtype dtype, bool is_descending) {
    const dtype_info *key = dtype_of(dtype);
    uint64_t sign = key->kind == LW_KIND_SIGNED ? (uint64_t)1 << (8 * key->size - 1) : 0;
    return is_descending ? ~sign : sign;
}

uint64_t infinity_bits(lw_dtype dtype) {
    switch (dtype) {
    case LW_FLOAT16: return 0x7c00;
    case LW_BFLOAT16: return 0x7f80;
    case LW_FLOAT32: return 0x7f800000;
    case LW_FLOAT64: return 0x7ff0000000000000;
    default: return 0;
    }
}

// At least the size of `ranking` in kernels/sort/device/rank.h, with a kernel's few other words.
static int64_t ranking_bytes(const radix_variant *is) {
    return (int64_t)sizeof(uint32_t[DIGITS]) * (is->warps + 1) + radix_group_size(is) + 128;
}

// The counters may take two fifths of local memory.
static void fit_group(const lw_capabilities *device, const radix_tuning *tuned, radix_variant *is) {
    is->lanes = (uint32_t)tuned->lanes;
    while (is->lanes > device->max_group_size) is->lanes /= 2;

    is->warps = device->gpu ? (uint32_t)tuned->warps : 1;
    while (is->warps > 1 && (radix_group_size(is) > (int64_t)device->max_group_size ||
                             ranking_bytes(is) > (int64_t)device->local_memory_bytes * 2 / 5))
        is->warps--;
    is->shuffles = is->lanes == device->shuffle_lanes;
}

// The keys for each lane, if each takes `element_bytes` of local memory beside `other_bytes` in
// all.
static uint32_t fit_keys(const lw_capabilities *device, const radix_variant *is, uint64_t wanted,
                         int64_t element_bytes, int64_t other_bytes) {
    int64_t room = (int64_t)device->local_memory_bytes - ranking_bytes(is) - other_bytes;
    int64_t tile = least(room / element_bytes, MAX_TILE);
    return (uint32_t)most(1, least((int64_t)wanted, tile / radix_group_size(is)));
}

// Rows are spread over the compute units before they share a tile. A row's number is one digit.
static void plan_short_rows(const lw_capabilities *device, const radix_tuning *tuned,
                            const radix_task *task, radix_plan *out) {
    radix_variant *is = &out->variant;
    is->method = task->length <= (int64_t)tuned->compared_length ? COMPARED_ROWS : RANKED_ROWS;
    is->place_bytes = sizeof(uint32_t);

    out->share = least(radix_group_size(is) * is->keys / task->length,
                       divide_up(task->rows, (int64_t)device->compute_units));
    if (is->method == RANKED_ROWS) out->share = least(out->share, DIGITS);
}

static void plan_long_rows(const lw_capabilities *device, const radix_tuning *tuned,
                           const radix_task *task, radix_plan *out) {
    radix_variant *is = &out->variant;
    bool is_wide = tuned->wide_index || task->length >= MAX_NARROW;
    bool can_chain = device->gpu && device->groups_keep_running && (!is_wide || device->atomics64);

    is->method = can_chain ? CHAINED_PASSES : COUNTED_PASSES;
    is->window = (uint32_t)tuned->window;
    is->place_bytes = is_wide ? 8 : 4;
    if (is->has_indices) is->value_bytes = tuned->wide_index || task->length > UINT32_MAX ? 8 : 4;

    uint64_t keys = is->value_bytes ? tuned->pair_keys : tuned->keys;
    is->keys = device->gpu ? fit_keys(device, is, keys, most(is->key_bytes, is->value_bytes),
                                      (int64_t)DIGITS * is->place_bytes)
                           : (uint32_t)keys;

    is->columns = is->lanes;
    while (is->columns > 1 && sizeof(uint32_t[DIGITS]) * is->columns > device->local_memory_bytes)
        is->columns /= 2;
    if (can_chain) is->columns = (uint32_t)most(is->columns, is->key_bytes);

    int64_t tile = radix_group_size(is) * is->keys;
    int64_t groups = (int64_t)(device->compute_units * tuned->groups_per_unit);
    out->tiles = divide_up(task->length, tile);
    out->share = least(divide_up(out->tiles, divide_up(groups, task->rows)), MAX_NARROW / tile);
    out->ahead = (int64_t)tuned->prefetch_bytes / is->key_bytes;
    is->prefetches = out->ahead > 0;
}

lw_status radix_plan_for(const lw_capabilities *device, const radix_task *task, radix_plan *out) {
    radix_tuning tuned;
    TRY(radix_tuning_for(device, &tuned));

    radix_variant *is = &out->variant;
    *out = (radix_plan){{
        .infinity_bits = infinity_bits(task->key_dtype),
        .key_bytes = (uint32_t)dtype_of(task->key_dtype)->size,
        .value_bytes = task->values.buffer ? (uint32_t)task->value_bytes : 0,
        .has_indices = task->sorted_values.buffer && !task->values.buffer,
        .gpu = device->gpu != 0,
    }};
    fit_group(device, &tuned, is);

    is->keys = fit_keys(device, is, tuned.row_keys, is->key_bytes + (int64_t)sizeof(uint16_t), 0);
    if (task->length <= radix_group_size(is) * is->keys) {
        plan_short_rows(device, &tuned, task, out);
    } else {
        plan_long_rows(device, &tuned, task, out);
    }
    return LW_OK;
}
