#include "kernels/launch/dispatch.h"

#include "core/base/error.h"
#include "core/device/stream.h"
#include "core/memory/buffer.h"
#include "core/program/launch.h"
#include "core/types/dtype.h"
#include "kernels/gpu/device/grid.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(MAX_OPERANDS + 4 <= MAX_LAUNCH_ARGUMENTS, "a launch takes any pass's arguments");

// The second keeps the spacing of signals within half a percent of the result.
enum { NARROW_TILE_ROWS = 4, ELEMENTS_PER_SIGNAL = 1024 };

// Bytes that are put together for one call, in room for the longest pass_arguments.
typedef struct packet {
    size_t size;
    _Alignas(8) char bytes[sizeof(pass_grid) + sizeof(divisor[LW_MAX_DIMS]) +
                           sizeof(int64_t[MAX_OPERANDS][3 + LW_MAX_DIMS]) + MAX_SCALAR_BYTES];
} packet;

// The key of a longer pass is put together on the heap.
enum { SHORT_KEY_BYTES = 4096 };

_Static_assert(offsetof(variant, per_row) + MAX_OPERANDS == offsetof(variant, accesses) &&
                   offsetof(instruction, inputs) + sizeof(value[LW_MAX_ARITY]) ==
                       sizeof(instruction),
               "a key leaves out only the ends of lists");

static void put(packet *out, const void *bytes, size_t size) {
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static void put_word(packet *out, int64_t word) {
    put(out, &word, sizeof word);
}

static void write_source(const void *what, text *source) {
    generate_program(what, source);
}

// Only what is in use, as a short key is much quicker to hash.
static size_t write_key(const program *what, char *key) {
    const variant *is = what->variant;
    const pass *p = what->pass;

    size_t size = offsetof(variant, per_row) + is->operand_count;
    memcpy(key, is, size);
    memcpy(key + size, is->accesses, is->operand_count * sizeof(access_class));
    size += is->operand_count * sizeof(access_class);
    for (int32_t i = 0; i < p->instruction_count; i++) {
        memcpy(key + size, &p->instructions[i], sizeof(instruction));
        size += offsetof(instruction, inputs) + p->instructions[i].count * sizeof(value);
    }
    return size;
}

lw_status find_pass_kernel(lw_device *device, const program *what, kernel **out) {
    char short_key[SHORT_KEY_BYTES];
    size_t room = sizeof(variant) + (size_t)what->pass->instruction_count * sizeof(instruction);
    char *key = room <= sizeof short_key ? short_key : allocate_uncleared(room);
    if (!key) return lw_error_status();

    kernel_request request = {key, write_key(what, key), "pass", write_source, what};
    lw_status status = kernel_get(device, &request, out);
    if (key != short_key) free(key);
    return status;
}

// Division by rounded-up reciprocal, as Granlund and Montgomery describe it.
static divisor divisor_of(int64_t number) {
    divisor out = {.value = number};
    if (number > INT32_MAX) return out;

    out.shift = number > 1 ? 64 - (uint32_t)__builtin_clzll((uint64_t)number - 1) : 0;
    out.multiplier =
        (uint32_t)(((((uint64_t)1 << out.shift) - (uint64_t)number) << 32) / (uint64_t)number + 1);
    return out;
}

// The number of groups that read prefetch_bytes between them.
static uint32_t groups_ahead(const program *what, const tuning *tuned) {
    const variant *is = what->variant;
    int64_t element_bytes = 0;
    for (int32_t i = 0; i < what->pass->instruction_count; i++) {
        const instruction *in = &what->pass->instructions[i];
        if (is_prefetched(is, in)) element_bytes += dtype_of(in->dtype)->size;
    }

    return element_bytes ? (uint32_t)(tuned->prefetch_bytes /
                                      (uint64_t)(element_bytes * tile_elements(&is->tile)))
                         : 0;
}

static lw_status size_grid(const program *what, const tiling *tiled, const tuning *tuned,
                           pass_grid *out) {
    int64_t groups = tiled->tiles[OUTER] * tiled->chunks * tiled->tiles[INNER];
    if (groups > INT32_MAX)
        return FAIL(LW_ERROR_UNSUPPORTED,
                    "a pass over shape %s needs %" PRId64 " groups, which is too many",
                    SHAPE_TEXT(what->pass), groups);

    *out = (pass_grid){
        .outer = tiled->space.extents[OUTER],
        .along = tiled->space.extents[ALONG],
        .inner = tiled->space.extents[INNER],
        .chunks = divisor_of(tiled->chunks),
        .inner_tiles = divisor_of(tiled->tiles[INNER]),
        .groups = (uint32_t)groups,
        .walk = (uint32_t)tiled->walk,
        .ahead = groups_ahead(what, tuned),
    };
    return LW_OK;
}

// Lays out the counter and the trees of kernels/gpu/device/chain.h. Spacing keeps waiting groups
// off each other's cache lines. A window would cost a tile of many rows more than it saves.
static lw_status prepare_chain(lw_stream *stream, const pass *p, const tiling *tiled,
                               const tuning *tuned, pass_grid *grid, lw_buffer **signals) {
    const instruction *scan = &p->instructions[find_opcode(p, OP_SCAN)];
    uint64_t rows = (uint64_t)tiled->tile.extents[INNER];
    uint32_t levels = (uint32_t)chain_levels(tiled->chunks, tiled->tile.lanes);
    uint32_t words = ((uint32_t)dtype_of(scan->dtype)->size + 3) / 4;
    bool is_narrow = rows <= NARROW_TILE_ROWS;

    grid->window = is_narrow && levels > 1 ? (uint32_t)tuned->window : 0;
    grid->parts = levels + grid->window;
    uint64_t affordable =
        (uint64_t)tile_elements(&tiled->tile) / rows * words / ELEMENTS_PER_SIGNAL;
    uint64_t spacing = affordable < tuned->signal_spacing ? affordable : tuned->signal_spacing;
    grid->signal_spacing = spacing > words ? (uint32_t)spacing : words;

    uint64_t count = (1 + 2 * (uint64_t)grid->groups * rows) * grid->signal_spacing;
    TRY(stream_signals(stream, count * sizeof(uint64_t), signals, &grid->epoch));
    grid->first_signal = (uint32_t)(buffer_start(*signals) / sizeof(uint64_t));
    return LW_OK;
}

// As pass_arguments in kernels/gpu/device/tile.h has them.
static void pack_arguments(const program *what, const pass_grid *grid, packet *out) {
    const pass *p = what->pass;

    out->size = 0;
    put(out, grid, sizeof *grid);
    for (int32_t axis = 0; axis < p->ndim; axis++)
        put(out, (divisor[]){divisor_of(p->shape[axis])}, sizeof(divisor));
    for (int32_t i = 0; i < p->operand_count; i++) put_word(out, operand_start(&p->operands[i]));
    for (int32_t i = 0; i < p->operand_count; i++)
        for (int32_t axis = 0; axis < p->ndim; axis++) put_word(out, p->operands[i].strides[axis]);
    for (int32_t i = 0; i < p->operand_count && what->variant->has_places; i++)
        put(out, &p->operands[i].row, sizeof(reach));
    put(out, p->scalars, (size_t)p->scalar_bytes);
}

static lw_status upload(lw_device *device, const packet *arguments, lw_buffer **out) {
    *out = lw_buffer_create(device, arguments->size);
    return lw_buffer_write(*out, 0, arguments->bytes, arguments->size, stream_of(device));
}

lw_status dispatch(lw_device *device, kernel *found, const program *what, const tiling *tiled,
                   const tuning *tuned) {
    const pass *p = what->pass;
    pass_grid grid;
    TRY(size_grid(what, tiled, tuned, &grid));

    launch_argument arguments[MAX_OPERANDS + 4];
    size_t count = 0;
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        if (!each->is_index)
            arguments[count++] =
                (launch_argument){.buffer = each->buffer, .written = each->written};

    if (what->variant->can_fault) {
        grid.stamp = p->flag.stamp;
        grid.flag_start = buffer_start(p->flag.buffer);
        arguments[count++] = (launch_argument){.buffer = p->flag.buffer, .written = true};
    }

    LW_AUTO(lw_buffer) *signals = NULL;
    if (tiled->chained) {
        TRY(prepare_chain(stream_of(device), p, tiled, tuned, &grid, &signals));
        arguments[count++] = (launch_argument){.buffer = signals, .written = true};
    }

    LW_AUTO(lw_buffer) *uploaded = NULL;
    uint64_t start;
    packet bytes;
    pack_arguments(what, &grid, &bytes);
    if (what->variant->arguments_in_memory) {
        TRY(upload(device, &bytes, &uploaded));
        start = buffer_start(uploaded);
        arguments[count++] = (launch_argument){.buffer = uploaded};
        arguments[count++] = (launch_argument){&start, sizeof start};
    } else {
        arguments[count++] = (launch_argument){bytes.bytes, bytes.size};
    }

    launch_shape shape = {
        .groups = {grid.groups, 1, 1},
        .group_size = {tile_group_size(&tiled->tile), 1, 1},
        .has_loops = calls_loops(p),
        .is_disposable = !writes_in_place(p),
    };
    return launch(stream_of(device), found, &shape, count, arguments);
}
