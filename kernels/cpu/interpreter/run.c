// Runs a routine, within the same outer loops as a generated kernel has.
#include "core/types/dtype.h"
#include "kernels/cpu/interpreter/routine.h"
#include "kernels/cpu/scratch.h"

#include <alloca.h>
#include <sched.h>
#include <string.h>

// The dialect of the device files.
#define LW_FUNCTION static inline __attribute__((unused))
#define LW_GLOBAL
#define lw_atomic_increment(counter) __atomic_fetch_add(counter, 1U, __ATOMIC_RELAXED)
#define lw_atomic_store(counter, value) __atomic_store_n(counter, value, __ATOMIC_RELAXED)
#define lw_signal_load(signal) __atomic_load_n(signal, __ATOMIC_RELAXED)
#define lw_signal_store(signal, value) __atomic_store_n(signal, value, __ATOMIC_RELAXED)
#define lw_yield sched_yield

#define RELAYED 1
#define MOST_AXES LW_MAX_DIMS
#define MOST_OPERANDS MAX_OPERANDS

#include "kernels/cpu/device/nest.h"

// Rows of this length are worth a block each, which then needs no copy of them.
enum { LONG_ROW = 48 };

typedef struct machine {
    nest nest;
    nest_form form;
    const routine *routine;
    char *registers;
    const void **values; // By instruction: the block at hand, whose elements lie side by side.
    block_view *views;   // By step of the range at hand: where its box lies.
} machine;

static const machine *machine_of(const nest *n) {
    return (const machine *)n;
}

LW_FUNCTION nest_form form_of(const nest *n) {
    return machine_of(n)->form;
}

// Boxes

static block_view view_of_operand(const nest *n, int number) {
    const machine *m = machine_of(n);
    char *data = m->routine->is_index[number] ? NULL : n->data[number] + offset_of(n, number);
    return (block_view){data, stride_of(n, number, m->form.height_axis),
                        stride_of(n, number, m->form.width_axis)};
}

static block_view view_of(const nest *n, const step *s, box b) {
    const routine *r = machine_of(n)->routine;
    const instruction *in = &r->instructions[s->owner];
    int64_t slot = 0;

    switch ((site)s->site) {
    case IN_OPERAND: return view_of_operand(n, (int)in->subject);
    case IN_SCALARS: return (block_view){(char *)n->scalars + in->subject};
    case IN_IDENTITY: return (block_view){(char *)r->callees[s->owner].op->identity};
    case IN_ROWS: return (block_view){home_at(n, s->home) + b.in_rows * s->size, 0, r->variant.is_across ? s->size : 0};
    case IN_SPAN: slot = b.in_span; break;
    case IN_REDUCED: slot = reduced_at(n, b); break;
    case IN_SCANNED: slot = scanned_at(n, b) - (s->action != PUT && in->exclusive) * rows_of(n);
    }
    return (block_view){home_at(n, s->home) + slot * s->size, slot_pitch(n, b) * s->size, s->size};
}

// A block, and where it starts within its box.
typedef struct block {
    int64_t top, left;
    block_shape shape;
    int64_t count;
} block;

static block_view view_in(block_view whole, const block *part) {
    whole.first += part->top * whole.pitch + part->left * whole.step;
    return whole;
}

// Steps

static const combiner *combiner_of(const machine *m, int owner) {
    const combining *each = m->routine->combinings.at;
    while (each->owner != owner) each++;
    return &each->by;
}

static placed_block places_of(const machine *m, const instruction *in, block_view starts) {
    value place = in->inputs[in->count - 1];
    return (placed_block){starts, row_step_of(&m->nest, (int64_t)in->subject),
                          row_length_of(&m->nest, (int64_t)in->subject), m->values[place],
                          dtype_of(m->routine->instructions[place].dtype)->size};
}

// Bins stand for the elements from the destination's first one on.
static void scatter(const machine *m, const step *s, block_view to, const block *part) {
    const instruction *in = &m->routine->instructions[s->owner];
    const nest *n = &m->nest;
    scatter_way way = m->routine->variant.scatters;
    bool combines = m->routine->callees[s->owner].op;
    if (combines && way == SCATTER_INTO_BINS)
        to.first = n->scratch + (to.first - n->data[in->subject] - n->offsets[in->subject]);

    placed_block places = places_of(m, in, to);
    if (combines)
        scatter_combining(&places, m->values[s->moved], part->shape, combiner_of(m, s->owner),
                          way == SCATTER_ATOMICALLY);
    else
        scatter_block(&places, m->values[s->moved], part->shape, s->size);
}

static void call_with_rows(const machine *m, const step *s, const void **inputs, char *to,
                           int64_t count) {
    const instruction *all = m->routine->instructions, *in = &all[s->owner];
    const nest *n = &m->nest;
    whole_row rows[LW_MAX_ARITY];

    for (int k = 0; k < in->count; k++) {
        const instruction *given = &all[in->inputs[k]];
        if (given->opcode != OP_WHOLE) continue;

        rows[k] = (whole_row){n->data[given->subject] + n->offsets[given->subject],
                              row_length_of(n, (int64_t)given->subject), n->flag + given->word,
                              n->sizes->run.stamp};
        inputs[k] = &rows[k];
    }
    s->loop(count, to, inputs);
}

static void zip(const dtype_info *type, const void *const *fields, char *to, int64_t count) {
    const block_shape row = {1, count};
    for (int32_t k = 0; k < type->field_count; k++) {
        int64_t size = dtype_of(type->fields[k].dtype)->size;
        copy_block((block_view){to + type->offsets[k], 0, type->size},
                   dense_view(fields[k], row, size), row, size);
    }
}

static void check(const nest *n, const instruction *in, const void *are_right, int64_t count) {
    if (memchr(are_right, 0, (size_t)count))
        __atomic_store_n(n->flag + in->word, n->sizes->run.stamp + in->subject, __ATOMIC_RELAXED);
}

// For the steps that have inputs, and leave their results at `to`.
static void compute(const machine *m, const step *s, char *to, int64_t count) {
    const instruction *all = m->routine->instructions, *in = &all[s->owner];
    const block_shape row = {1, count};
    const void *inputs[LW_MAX_ARITY];
    for (int k = 0; k < in->count; k++) inputs[k] = m->values[in->inputs[k]];

    // NOLINTBEGIN(clang-analyzer-core.*): each instruction has the inputs of its kind.
    switch (s->action) {
    case CALL: s->loop(count, to, inputs); break;
    case CALL_WITH_ROWS: call_with_rows(m, s, inputs, to, count); break;
    case CHOOSE: choose_elements(to, inputs, count, s->size); break;
    case ZIP: zip(dtype_of(in->dtype), inputs, to, count); break;
    case TAKE_FIELD:
        copy_block(dense_view(to, row, s->size),
                   (block_view){(char *)inputs[0] + in->subject, 0,
                                dtype_of(all[in->inputs[0]].dtype)->size},
                   row, s->size);
        break;
    default:
        if (s->action == CHECK) check(&m->nest, in, inputs[1], count);
        memcpy(to, inputs[0], (size_t)(count * s->size));
    }
    // NOLINTEND(clang-analyzer-core.*)
}

static void count_indices(const machine *m, const step *s, block_view seen, const block *part,
                          char *to) {
    int64_t first = offset_of(&m->nest, (int)m->routine->instructions[s->owner].subject);
    count_block(to, first + part->top * seen.pitch + part->left * seen.step, seen, part->shape,
                s->size);
}

// For the steps that read at their site. Gives where the elements are then.
static char *read_block(const machine *m, const step *s, block_view whole, const block *part,
                        char *room) {
    if (s->action == COUNT) {
        count_indices(m, s, whole, part, room);
        return room;
    }

    block_view seen = view_in(whole, part);
    if (s->action == FETCH && is_dense(seen, part->shape, s->size)) return seen.first;

    if (s->action == GATHER) {
        placed_block places = places_of(m, &m->routine->instructions[s->owner], seen);
        gather_block(room, &places, part->shape, s->size);
    } else {
        copy_block(dense_view(room, part->shape, s->size), seen, part->shape, s->size);
    }
    return room;
}

static void write_block(const machine *m, const step *s, block_view to, const block *part) {
    const void *elements = m->values[s->moved];
    if (s->action == SCATTER)
        scatter(m, s, to, part);
    else if (elements != to.first || !is_dense(to, part->shape, s->size))
        copy_block(to, dense_view(elements, part->shape, s->size), part->shape, s->size);
}

static void run_block(const machine *m, const step *steps, int32_t count, const block *part) {
    for (int32_t k = 0; k < count; k++) {
        const step *s = &steps[k];
        char *result = m->registers + s->room;
        if (s->action >= PUT) {
            write_block(m, s, view_in(m->views[k], part), part);
            continue;
        }

        if (s->has_view) {
            result = read_block(m, s, m->views[k], part, result);
        } else {
            if (s->straight != NO_STEP && is_dense(m->views[s->straight], part->shape, s->size))
                result = view_in(m->views[s->straight], part).first;
            compute(m, s, result, part->count);
        }
        if (s->has_bools) tidy_bools(result, part->count, m->routine->instructions[s->owner].dtype);
        m->values[s->owner] = result;
    }
}

// Whether all of a box's elements can be used where they lie, if only it is taken row by row.
static bool has_even_rows(const machine *m, const step *steps, int32_t count) {
    for (int32_t k = 0; k < count; k++)
        if (steps[k].has_view && m->views[k].step != steps[k].size && m->views[k].step != 0)
            return false;
    return true;
}

static void run_box(const nest *n, step_range range, box b) {
    const machine *m = machine_of(n);
    const step *steps = m->routine->steps.at + range.first;
    int32_t count = range.end - range.first;
    for (int32_t k = 0; k < count; k++)
        if (steps[k].has_view) m->views[k] = view_of(n, &steps[k], b);

    int64_t width = MIN(b.width, m->routine->block), height = 1;
    if (b.height > 1 && (width < LONG_ROW || !has_even_rows(m, steps, count)))
        height = m->routine->block / width;

    block part;
    for (part.top = 0; part.top < b.height; part.top += height) {
        for (part.left = 0; part.left < b.width; part.left += width) {
            part.shape =
                (block_shape){MIN(height, b.height - part.top), MIN(width, b.width - part.left)};
            part.count = part.shape.height * part.shape.width;
            run_block(m, steps, count, &part);
        }
    }
}

LW_FUNCTION void run_rows(const nest *n, int stage, box b) {
    step_range range = machine_of(n)->routine->ranges.at[2 * (ptrdiff_t)stage];
    if (range.end > range.first) run_box(n, range, b);
}

LW_FUNCTION void run_elements(const nest *n, int stage, box b) {
    run_box(n, machine_of(n)->routine->ranges.at[2 * (ptrdiff_t)stage + 1], b);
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

LW_FUNCTION void combine_each(const nest *n, fold f, int64_t earlier, int64_t later,
                              int64_t count) {
    char *totals = slot_at(n, f, earlier);
    combine_elements(combiner_at(n, f), totals, totals, slot_at(n, f, later), count);
}

LW_FUNCTION void combine_eighths(const nest *n, fold f, int64_t elements, int64_t count) {
    for (int64_t left = 4 * count; left >= count; left /= 2)
        combine_each(n, f, elements, elements + left, left);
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
            combine_elements(combiner_at(n, f), earlier + row_bytes, earlier, earlier + row_bytes, rows);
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

#include "kernels/cpu/device/relay.h"
#include "kernels/cpu/device/walk.h"

static nest_form form_of_routine(const routine *r) {
    const nest_variant *is = &r->variant;
    return (nest_form){is->axes,      is->operand_count, r->home_count,  is->first_along,
                       is->end_along, is->stack_axis, is->height_axis,   is->width_axis, fixed_rows(is),
                       r->last_stage, is->is_across,     is->is_relayed, is->has_places};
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
    if (flag) n->flag = (uint64_t *)(flag + n->sizes->run.flag_start);
    if (signals) n->signals = signals + n->sizes->run.first_signal;
}

void run_routine(const void *data, void *const *arguments, uint64_t first_group,
                 uint64_t end_group) {
    const routine *r = data;
    _Alignas(LINE_BYTES) char registers[REGISTER_BYTES];

    machine m; // Too large to clear for each launch.
    m.routine = r;
    m.form = form_of_routine(r);
    take_arguments(&m, arguments);

    m.registers = registers;
    m.values = (const void **)alloca((size_t)r->instruction_count * sizeof(void *));
    m.views = alloca((size_t)r->steps.count * sizeof(block_view));
    m.nest.scratch = __builtin_alloca_with_align((size_t)m.nest.sizes->scratch_bytes + 1,
                                                 (size_t)8 * LINE_BYTES);
    for (uint64_t group = first_group; group < end_group; group++)
        run_group(&m.nest, (int64_t)group);
}
