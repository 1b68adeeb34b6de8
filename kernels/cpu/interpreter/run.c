// Runs a routine, within the same outer loops as a generated kernel has.
#include "kernels/cpu/interpreter/machine.h"

#include "kernels/cpu/device/tier.h"

#include <alloca.h>
#include <string.h>

LW_FUNCTION void run_rows(const nest *n, int stage, box b) {
    step_range range = machine_of(n)->routine->ranges.at[2 * (ptrdiff_t)stage];
    if (range.end > range.first) run_box(n, range, b);
}

LW_FUNCTION void run_elements(const nest *n, int stage, box b) {
    run_box(n, machine_of(n)->routine->ranges.at[2 * (ptrdiff_t)stage + 1], b);
}

// No routine has direct stages or traffic.
#define UNUSED __attribute__((unused))
LW_FUNCTION void run_directly(UNUSED const nest *n, UNUSED int stage, UNUSED box b) {
}
LW_FUNCTION void aim_cursors(UNUSED const nest *n, UNUSED const int64_t *corner) {
}
LW_FUNCTION void stage_loads(UNUSED const nest *n, UNUSED int stage) {
}
LW_FUNCTION void stage_stores(UNUSED const nest *n, UNUSED int stage, UNUSED bool is_per_row) {
}

// Bins

// That of the last instruction, if the pass has bins.
static const combiner *combiner_of_bins(const nest *n) {
    const routine *r = machine_of(n)->routine;
    return n->sizes->bins ? combiner_of(machine_of(n), r->instruction_count - 1) : NULL;
}

LW_FUNCTION void begin_group(const nest *n) {
    const combiner *by = combiner_of_bins(n);
    const block_shape all = {1, n->sizes->bins};
    if (by)
        copy_block(dense_view(n->scratch, all, by->size), (block_view){(char *)by->op->identity},
                   all, by->size);
}

LW_FUNCTION void end_group(const nest *n) {
    const routine *r = machine_of(n)->routine;
    const combiner *by = combiner_of_bins(n);
    if (!by) return;

    uint64_t number = r->instructions[r->instruction_count - 1].subject;
    for (int64_t at = 0; at < n->sizes->bins * by->size; at += by->size)
        if (memcmp(n->scratch + at, by->op->identity, (size_t)by->size) != 0)
            combine_atomically(by, n->data[number] + n->offsets[number] + at, n->scratch + at);
}

// Folds. A fold's `number` is that among the routine's combinings.

static char *slot_at(const nest *n, fold f, int64_t slot) {
    return home_at(n, f.home) + slot * f.size;
}

static const combiner *combiner_at(const nest *n, fold f) {
    return &machine_of(n)->routine->combinings.at[f.number].by;
}

LW_FUNCTION void copy_each(const nest *n, fold f, int64_t to, int64_t from, int64_t count) {
    memcpy(slot_at(n, f, to), slot_at(n, f, from), (size_t)(count * f.size));
}

LW_FUNCTION void combine_into(const nest *n, fold f, int64_t to, int64_t earlier, int64_t later,
                              int64_t count) {
    combine_elements(combiner_at(n, f), slot_at(n, f, to), slot_at(n, f, earlier),
                     slot_at(n, f, later), count);
}

LW_FUNCTION void combine_laps(const nest *n, fold f, int64_t elements, int64_t lap, int64_t count) {
    const combiner *by = combiner_at(n, f);
    char *totals = slot_at(n, f, elements);
    for (int64_t at = lap; at < count; at += lap)
        combine_elements(by, totals, totals, totals + at * f.size, lap);
}

// Few rows are repeated in the registers first, which are free between boxes.
LW_FUNCTION void prefix_each(const nest *n, fold f, int64_t before, int64_t elements,
                             int64_t length) {
    const int64_t rows = rows_of(n), row_bytes = rows * f.size;
    int64_t at_once = rows < LONG_ROW ? MIN(length, REGISTER_BYTES / row_bytes) : 1;
    char *first = slot_at(n, f, before), *next = slot_at(n, f, elements);

    if (at_once > 1) {
        const block_shape shape = {at_once, rows};
        char *repeated = machine_of(n)->registers;
        copy_block(dense_view(repeated, shape, f.size),
                   (block_view){first, 0, rows > 1 ? f.size : 0}, shape, f.size);
        first = repeated;
    }
    for (; length > 0; length -= at_once, next += at_once * row_bytes)
        combine_elements(combiner_at(n, f), next, first, next, MIN(at_once, length) * rows);
}

// Few rows are taken from all runs at once, by way of the registers.
static void scan_side_by_side(const nest *n, fold f, char *first, int64_t length, int64_t runs) {
    const block_shape shape = {runs, rows_of(n)};
    const int64_t count = runs * shape.width, row_bytes = shape.width * f.size;
    block_view totals = dense_view(machine_of(n)->registers, shape, f.size);
    block_view next = dense_view(totals.first + REGISTER_BYTES / 2, shape, f.size);
    block_view position = {first, length * row_bytes, f.size};

    copy_block(totals, position, shape, f.size);
    for (int64_t k = 1; k < length; k++) {
        position.first += row_bytes;
        copy_block(next, position, shape, f.size);
        combine_elements(combiner_at(n, f), totals.first, totals.first, next.first, count);
        copy_block(position, totals, shape, f.size);
    }
}

LW_FUNCTION void scan_in_turn(const nest *n, fold f, int64_t elements, int64_t length,
                              int64_t runs) {
    enum { FEW_ROWS = 4, MANY_RUNS = 8 };
    const int64_t rows = rows_of(n), row_bytes = rows * f.size;
    char *earlier = slot_at(n, f, elements);
    if (rows <= FEW_ROWS && runs >= MANY_RUNS && runs * row_bytes <= REGISTER_BYTES / 2) {
        scan_side_by_side(n, f, earlier, length, runs);
        return;
    }

    for (; runs > 0; runs--, earlier += row_bytes)
        for (int64_t k = 1; k < length; k++, earlier += row_bytes)
            combine_elements(combiner_at(n, f), earlier + row_bytes, earlier, earlier + row_bytes,
                             rows);
}

LW_FUNCTION int64_t scan_pieces_in_vectors(UNUSED const nest *n, UNUSED fold f,
                                           UNUSED int64_t elements, UNUSED int64_t length,
                                           UNUSED int64_t totals) {
    return 0;
}

LW_FUNCTION void read_slot(const nest *n, fold f, int64_t slot, void *element) {
    memcpy(element, slot_at(n, f, slot), (size_t)f.size);
}

LW_FUNCTION void write_slot(const nest *n, fold f, int64_t slot, const void *element) {
    memcpy(slot_at(n, f, slot), element, (size_t)f.size);
}

// The outer loops

// A scatter's combining has no stage that the loops come to.
static fold fold_at(const nest *n, int32_t number) {
    const routine *r = machine_of(n)->routine;
    const combining *own = &r->combinings.at[number];
    const instruction *in = &r->instructions[own->owner];

    return (fold){number,
                  is_fold(in) ? r->timings[own->owner].stage : -2,
                  own->home,
                  own->by.size,
                  in->opcode == OP_SCAN,
                  in->exclusive,
                  own->by.op->commutes};
}

#define EACH_STAGE(action)                                                                         \
    for (int stage = 0; stage <= form_of(n).last_stage; stage++) action;

#define EACH_FOLD(action)                                                                          \
    for (int32_t number = 0; number < machine_of(n)->routine->combinings.count; number++) {        \
        const fold f = fold_at(n, number);                                                         \
        action;                                                                                    \
    }

#include "kernels/cpu/device/segments.h"

#include "kernels/cpu/device/corner.h"
#include "kernels/cpu/device/relay.h"

#include "kernels/cpu/device/blocks.h"

#include "kernels/cpu/device/direct.h"
#include "kernels/cpu/device/walk.h"

static nest_form form_of_routine(const routine *r) {
    const nest_variant *is = &r->variant;
    const int rows = is->is_joined ? 0 : fixed_rows(is); // It takes the layers one by one.
    return (nest_form){
        is->axes,       is->operand_count, r->home_count,  is->first_along,   is->end_along,
        is->stack_axis, is->height_axis,   is->width_axis, is->quickest_axis, rows,
        r->last_stage,  is->is_across,     is->is_relayed, is->has_places};
}

// They come in the order that kernels/ir/parameters.h gives.
static void take_arguments(machine *m, void *const *arguments) {
    const nest_variant *is = &m->routine->variant;
    nest *n = &m->nest;

    for (int32_t i = 0; i < is->operand_count; i++)
        if (!m->routine->is_index[i]) n->data[i] = *(char **)*arguments++;
    char *flag = is->can_fault ? *(char **)*arguments++ : NULL;
    uint64_t *signals = is->is_relayed ? *(uint64_t **)*arguments++ : NULL;

    const void *given = arguments[0];
    if (is->arguments_in_memory) given = *(char **)arguments[0] + *(uint64_t *)arguments[1];
    read_arguments(n, given);
    n->flag = flag ? (uint64_t *)(flag + n->sizes->run.flag_start) : NULL;
    n->signals = signals ? signals + n->sizes->run.first_signal : NULL;
}

void run_routine(const void *data, void *const *arguments, uint64_t first_group,
                 uint64_t end_group) {
    const routine *r = data;
    _Alignas(LINE_BYTES) char registers[REGISTER_BYTES + REPEATED_BYTES];

    machine m; // Too large to clear for each launch.
    m.routine = r;
    m.form = form_of_routine(r);
    take_arguments(&m, arguments);

    m.registers = registers;
    m.values = (const void **)alloca((size_t)r->instruction_count * sizeof(void *));
    m.repeated = memset(alloca((size_t)r->steps.count * sizeof(int32_t)), 0,
                        (size_t)r->steps.count * sizeof(int32_t));
    m.views = alloca((size_t)r->steps.count * sizeof(block_view));
    m.nest.scratch = __builtin_alloca_with_align((size_t)m.nest.sizes->scratch_bytes + 1,
                                                 (size_t)8 * LINE_BYTES);
    for (uint64_t group = first_group; group < end_group; group++)
        run_group(&m.nest, (int64_t)group);
}
