// Takes a box through the steps of a routine, a block at a time.
#include "core/types/dtype.h"
#include "kernels/cpu/interpreter/machine.h"

#include <string.h>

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
    case IN_ROWS:
        return (block_view){home_at(n, s->home) + b.in_rows * s->size, 0,
                            r->variant.is_across ? s->size : 0};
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

static void zip(const dtype_info *type, int32_t field_count, const void *const *fields, char *to,
                int64_t count) {
    const block_shape row = {1, count};
    for (int32_t k = 0; k < field_count; k++) {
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
    case ZIP: zip(dtype_of(in->dtype), in->count, inputs, to, count); break;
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

// If not, the caller fills the register.
static bool is_still_repeated(const machine *m, const step *s, block_view seen, const block *part,
                              const char *room) {
    int32_t *repeated = &m->repeated[s - m->routine->steps.at];
    bool is_one_element = seen.pitch == 0 || part->shape.height == 1;
    if (is_one_element && *repeated >= part->count && !memcmp(room, seen.first, (size_t)s->size))
        return true;

    *repeated = is_one_element ? (int32_t)part->count : 0;
    return false;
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
    if (s->action == REPEAT && is_still_repeated(m, s, seen, part, room)) return room;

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

void run_box(const nest *n, step_range range, box b) {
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
