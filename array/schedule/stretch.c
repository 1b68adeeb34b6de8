#include "array/schedule/stretch.h"

#include "array/schedule/facts.h"
#include "core/base/error.h"
#include "core/memory/buffer.h"
#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(entry) == 48 && sizeof(use) == 24, "a key has no padding");

static _Atomic(stretch *) spare;

stretch *stretch_create(void) {
    stretch *taken = atomic_exchange(&spare, NULL);
    return taken ? taken : allocate(sizeof *taken);
}

void stretch_free(stretch *unused) {
    if (!unused) return;

    segment *described = &unused->described;
    free((void *)unused->chosen.at);
    free((void *)unused->nodes.at);
    free((void *)unused->calls);
    free(described->entries.at);
    free(described->uses.at);
    free(described->numbers.at);
    free(described->offsets.at);
    free(described->scalars.at);
    free(described->callees.at);
    free(unused);
}

void stretch_release(stretch *unused) {
    if (unused) stretch_free(atomic_exchange(&spare, unused));
}

// Room for a node, and for a buffer behind each of its inputs.
static lw_status make_room(stretch *s, const node *n) {
    segment *out = &s->described;
    int32_t count = n->input_count;
    TRY(vector_reserve(&s->nodes, 1 + count));
    TRY(vector_reserve(&out->entries, 1 + count));
    TRY(vector_reserve(&out->uses, count));
    TRY(vector_reserve(&out->offsets, count));
    TRY(vector_reserve(&out->scalars, MAX_SCALAR_BYTES));
    return vector_reserve(&out->numbers, (2 + count) * (n->ndim + 2));
}

static entry *add_entry(stretch *s, node *n) {
    n->mark.number = s->nodes.count;
    s->nodes.at[s->nodes.count++] = node_retain_locked(n);
    return &s->described.entries.at[s->described.entries.count++];
}

static int32_t add_numbers(segment *out, const int64_t *numbers, int32_t count) {
    int32_t first = out->numbers.count;
    for (int32_t i = 0; i < count; i++) out->numbers.at[first + i] = numbers[i];
    out->numbers.count += count;
    return first;
}

static void describe_buffer(stretch *s, node *n) {
    bool is_kept = n->mark.is_kept || n->references > n->mark.uses;
    *add_entry(s, n) = (entry){
        .kind = NODE_BUFFER,
        .bytes = n->bytes,
        .dtype = n->is.dtype,
        .skew = (uint8_t)(buffer_start(n->buffer) % WIDEST_ACCESS),
        .is_kept = n->is_overwritten && is_kept,
    };
    s->described.reads_faults |= n->faults.count > 0 && has_unseen_faults(&n->faults);
}

static void describe_input(segment *out, const node *n, const input *in) {
    use *own = &out->uses.at[out->uses.count++];
    out->offsets.at[out->offsets.count++] = in->offset;

    if (in->scalar) {
        int32_t size = dtype_of(in->dtype)->size;
        *own = (use){out->scalars.count, SCALAR, in->dtype};
        memcpy(out->scalars.at + out->scalars.count, in->scalar, (size_t)size);
        out->scalars.count += size;
        return;
    }

    bool is_in_memory = !in->node || in->node->buffer || in->node->is.kind == NODE_WRITE ||
                        (in->has_rows && n->is.kind != NODE_JOIN) ||
                        (n->is.kind == NODE_WRITE && in == n->inputs + WRITE_DESTINATION);
    *own =
        (use){is_in_memory ? 0 : in->offset, in->node ? in->node->mark.number : NO_ENTRY, in->dtype,
              add_numbers(out, in->strides, n->ndim + 2 * in->has_rows), in->has_rows};
}

static void describe_operation(stretch *s, node *n, bool starts_turn) {
    segment *out = &s->described;
    callee calls = n->is.calls;
    int32_t widest = n->is.folded ? widest_of_order(n) : 0;

    *add_entry(s, n) = (entry){
        .fingerprint = calls.op         ? calls.op->fingerprint
                       : calls.function ? calls.function->fingerprint
                                        : 0,
        .bytes = n->bytes,
        .dtype = n->is.dtype,
        .folded = (uint32_t)n->is.folded,
        .first_use = out->uses.count,
        .first_number = add_numbers(out, n->shape, widest ? 2 * n->ndim : n->ndim),
        .widest = (uint16_t)widest,
        .has_several_sources = widest && n->facts.has_several_sources,
        .kind = (uint8_t)n->is.kind,
        .ndim = (uint8_t)n->ndim,
        .use_count = (uint8_t)n->input_count,
        .detail = (uint8_t)(n->is.kind == NODE_JOIN ? n->is.axis : (int32_t)n->is.reason),
        .exclusive = n->is.exclusive,
        .reverse = n->is.reverse,
        .is_unrolled = n->is_unrolled,
        .covers = n->covers,
        .is_fixed = n->is_fixed,
        .is_kept = n->mark.is_kept,
        .is_wanted = n->mark.is_wanted,
        .starts_turn = starts_turn,
    };
    for (int32_t i = 0; i < n->input_count; i++) describe_input(out, n, &n->inputs[i]);
}

lw_status stretch_describe_locked(stretch *s) {
    for (uint32_t thread = 0; s->chosen.count > 0;) {
        node *n = s->chosen.at[--s->chosen.count];
        TRY(make_room(s, n));

        for (const input *in = n->inputs; in < n->inputs + n->input_count; in++)
            if (in->node && in->node->mark.number == NO_ENTRY) describe_buffer(s, in->node);
        describe_operation(s, n, thread && thread != n->thread);
        thread = n->thread;
    }
    return LW_OK;
}

lw_status stretch_link(stretch *s) {
    segment *out = &s->described;
    out->callees.count = 0;
    VECTOR_EACH (each, &s->nodes) TRY(vector_push(&out->callees, (*each)->is.calls));
    return LW_OK;
}

void stretch_clear_locked(stretch *s, node **dead) {
    while (s->nodes.count > 0) node_release_locked(s->nodes.at[--s->nodes.count], dead);

    segment *out = &s->described;
    s->chosen.count = out->entries.count = out->uses.count = out->numbers.count = 0;
    out->offsets.count = out->scalars.count = 0;
    s->described.reads_faults = false;
}
