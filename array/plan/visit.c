#include "array/plan/visit.h"

#include "array/plan/parts.h"
#include "core/types/dtype.h"

#include <string.h>

// For a step whose locals must not stay on the stack while the walk goes deeper.
#define OWN_FRAME __attribute__((noinline))

// More work than this in one kernel takes too long to compile.
enum { MAX_PASS_COST = 1600 };

// For the instructions of the steps that are under way, and for what splitting a pass adds.
enum { SPARE_INSTRUCTIONS = 8, SPARE_OPERANDS = 8 };

static const entry *entry_at(const draft *d, int32_t number) {
    return &d->planning->segment->entries.at[number];
}

static bool refuse_without(draft *d, int32_t cut) {
    if (d->planning->duties[cut].is_statement) return refuse(d, NEEDS_OWN_PASS);

    d->cut = cut;
    return refuse(d, NEEDS_CUT);
}

bool has_room(draft *d) {
    const pass *p = d->pass;
    int32_t stores = d->count.writes + d->count.members;
    bool has = p->instruction_count + stores + SPARE_INSTRUCTIONS < MAX_INSTRUCTIONS &&
               p->operand_count + d->count.writes + SPARE_OPERANDS < MAX_OPERANDS &&
               p->flag_words < MAX_FLAG_WORDS && d->count.cost <= MAX_PASS_COST;
    return has || refuse(d, NEEDS_ROOM);
}

// Visits

static bool is_in_piece(const draft *d, const layout *seen) {
    return seen->ndim > d->pass->ndim;
}

static size_t view_words(const draft *d) {
    return 3 + (size_t)d->pass->ndim;
}

// Writes the view where that of the next visit goes.
static const int64_t *next_view(draft *d, const layout *elements) {
    int64_t *view = d->visited_views + (size_t)d->count.visits * view_words(d);
    int32_t ndim = d->pass->ndim;
    view[0] = elements->offset;
    view[1] = is_in_piece(d, elements) ? elements->strides[ndim] : 0;
    view[2] = is_in_piece(d, elements) ? d->place : 0;
    memcpy(view + 3, elements->strides, (size_t)ndim * sizeof *view);
    return view;
}

static bool find_visit(draft *d, int32_t number, const layout *elements, value *out) {
    if (d->last_visits[number] < 0) return false;

    const int64_t *view = next_view(d, elements);
    for (int32_t i = d->last_visits[number]; i >= 0; i = d->visits[i].earlier) {
        if (memcmp(d->visited_views + (size_t)i * view_words(d), view,
                   view_words(d) * sizeof *view) == 0) {
            *out = d->visits[i].result;
            return true;
        }
    }
    return false;
}

bool note_visit(draft *d, int32_t number, const layout *elements, value result) {
    if (d->count.visits == MAX_VISITS - 1) return refuse(d, NEEDS_ROOM);

    next_view(d, elements);
    d->visits[d->count.visits] = (visit){number, d->last_visits[number], result};
    d->last_visits[number] = d->count.visits++;
    return true;
}

void forget_visits(draft *d, int32_t count) {
    while (d->count.visits > count) {
        const visit *last = &d->visits[--d->count.visits];
        d->last_visits[last->entry] = last->earlier;
    }
}

// Leaves

static bool visit_scalar(draft *d, int32_t number, value *out) {
    const use *u = &d->planning->segment->uses.at[number];
    pass *p = d->pass;

    int32_t known = d->scalar_values[number];
    if (known < p->instruction_count && p->instructions[known].opcode == OP_SCALAR &&
        p->origins[known] == u->offset) {
        *out = (value)known;
        return true;
    }

    if (p->scalar_bytes + dtype_of(u->dtype)->size > MAX_SCALAR_BYTES) return refuse(d, NEEDS_ROOM);
    d->scalar_values[number] = *out = pass_scalar(p, u->dtype, (int32_t)u->offset);
    return true;
}

typedef enum finding { IN_MEMORY, IN_PASS, HALF_WRITTEN } finding;

// Where the elements lie that entry `version` has at `from`, given the writes of the pass.
static finding look_at_writes(draft *d, int32_t version, const operand *from, value *out) {
    region read = region_of_operand(d->pass, from);
    for (int32_t i = d->count.writes - 1; i >= 0; i--) {
        const pending_write *write = &d->writes[i];
        if (write->to.slot != from->slot || write->of.entry > version) continue;
        if (write->of.part == PIECE) return HALF_WRITTEN;

        region written = region_of_operand(d->pass, &write->to);
        if (!from->row.length && assume_same(d->planning->assumed, &read, &written)) {
            *out = write->stored;
            return IN_PASS;
        }
        if (!assume_disjoint(d->planning->assumed, &read, &written)) return HALF_WRITTEN;
    }
    return IN_MEMORY;
}

static bool find_read(draft *d, opcode kind, const operand *from, const value *place, value *out) {
    const pass *p = d->pass;
    region wanted = region_of_operand(p, from);

    for (memory_read *each = d->reads; each < d->reads + d->count.reads; each++) {
        const instruction *in = &p->instructions[each->elements];
        const operand *other = &p->operands[in->subject];
        if (in->opcode != kind || other->slot != from->slot || (place && in->inputs[0] != *place))
            continue;

        region known = region_of_operand(p, other);
        if (!assume_same(d->planning->assumed, &known, &wanted)) continue;

        *out = each->elements;
        return true;
    }
    return false;
}

// A gather reads the row at `place`. Without that, a function gets the row whole.
OWN_FRAME static bool visit_stored(draft *d, int32_t user, int32_t number, const layout *seen,
                                   lw_dtype dtype, const value *place, value *out) {
    const segment *s = d->planning->segment;
    const use *u = &s->uses.at[number];
    operand from;
    describe_operand(d->planning->slots, d->planning->homes[u->source], dtype, seen, &from);
    from.use = number;

    bool at_places = is_read_at_places(s, entry_at(d, user), number);
    if (at_places) from.row = row_of_use(s, entry_at(d, user), number);
    if (is_in_piece(d, seen)) {
        from.row = (reach){seen->strides[seen->ndim - 1], seen->shape[seen->ndim - 1]};
        from.strides[seen->ndim - 1] = 0;
        place = &d->place;
    }

    finding found = look_at_writes(d, u->source, &from, out);
    if (found != IN_MEMORY) return found == IN_PASS || refuse(d, NEEDS_OWN_PASS);

    opcode kind = place ? OP_GATHER : at_places ? OP_WHOLE : OP_LOAD;
    if (kind != OP_WHOLE && find_read(d, kind, &from, place, out)) return true;

    *out = kind == OP_LOAD     ? pass_load(d->pass, &from)
           : kind == OP_GATHER ? pass_gather(d->pass, &from, *place)
                               : pass_whole(d->pass, &from);
    if (kind == OP_WHOLE)
        d->pass->origins[*out] = users_function(s->callees.at[user]) ? NO_ENTRY : user;
    d->reads[d->count.reads++] = (memory_read){*out, d->is_per_row};
    return true;
}

OWN_FRAME static value visit_index(draft *d, const entry *e, const layout *elements) {
    operand counted;
    describe_operand(d->planning->slots, NO_SLOT, e->dtype, elements, &counted);
    return pass_index(d->pass, &counted);
}

// Views

static void count_elements(const layout *bytes, int64_t size, layout *out) {
    layout_copy(bytes, out);
    out->offset /= size;
    for (int32_t axis = 0; axis < out->ndim; axis++) out->strides[axis] /= size;
}

static bool visit_seen(draft *d, int32_t user, int32_t number, layout *seen, const value *place,
                       value *out) {
    const segment *s = d->planning->segment;
    const use *u = &s->uses.at[number];
    if (!has_room(d)) return false;
    if (u->source == SCALAR) return visit_scalar(d, number, out);

    if (is_in_piece(d, seen) && seen->strides[seen->ndim - 1] == 0) seen->ndim--;
    if (d->planning->homes[u->source] != NO_SLOT)
        return visit_stored(d, user, number, seen, u->dtype, place, out);

    lw_dtype whole = entry_at(d, u->source)->dtype;
    int64_t size = dtype_of(whole)->size;
    layout *elements = &d->levels[d->depth + 1].elements;
    if (is_read_at_places(s, entry_at(d, user), number) || !takes_parts(seen, u->dtype, whole))
        return refuse_without(d, u->source);
    count_elements(seen, size, elements);

    bool is_statement = d->planning->duties[u->source].is_statement;
    d->takes_member |= is_statement;
    if (!find_visit(d, u->source, elements, out)) {
        if (is_statement) return refuse(d, NEEDS_OWN_PASS);

        d->depth++;
        bool is_visited = visit_entry(d, u->source, elements, out);
        d->depth--;
        if (!is_visited) return false;
    }
    if (u->dtype != whole) *out = pass_field(d->pass, *out, u->dtype, seen->offset % size);
    return true;
}

OWN_FRAME static bool look_through(const draft *d, int32_t user, int32_t number,
                                   const layout *elements, layout *seen) {
    const segment *s = d->planning->segment;
    if (s->uses.at[number].source == SCALAR) return true;

    layout base;
    layout_of_use(s, entry_at(d, user), number, &base);
    return layout_compose(elements, &base, seen);
}

static bool visit_use_at(draft *d, int32_t user, int32_t number, const layout *elements,
                         const value *place, value *out) {
    layout *seen = &d->levels[d->depth].seen;
    return look_through(d, user, number, elements, seen)
               ? visit_seen(d, user, number, seen, place, out)
               : refuse_without(d, user);
}

bool visit_use(draft *d, int32_t user, int32_t number, const layout *elements, value *out) {
    return visit_use_at(d, user, number, elements, NULL, out);
}

bool operand_of_use(const draft *d, int32_t user, int32_t number, int32_t slot,
                    const layout *elements, operand *out) {
    const segment *s = d->planning->segment;
    layout seen;
    if (!look_through(d, user, number, elements, &seen)) return false;

    describe_operand(d->planning->slots, slot, s->uses.at[number].dtype, &seen, out);
    out->use = number;
    out->row = row_of_use(s, entry_at(d, user), number);
    return true;
}

// Operations

OWN_FRAME static bool takes_all(const entry *e, const layout *elements) {
    layout distinct = layout_without(elements, layout_repeats(elements));
    return layout_size(&distinct) * dtype_of(e->dtype)->size == e->bytes &&
           layout_is_dense(&distinct, 1);
}

// Any operation that gives one element from one of each use. A check is made for all its elements,
// since a bad index among the others must be reported too.
static bool visit_map(draft *d, int32_t number, const layout *elements, value *out) {
    const segment *s = d->planning->segment;
    const entry *e = entry_at(d, number);
    if (makes_checks(s, e) && !takes_all(e, elements)) return refuse_without(d, number);

    value inputs[LW_MAX_ARITY] = {0};
    for (int32_t k = 0; k < e->use_count; k++) {
        const value *place = e->kind == NODE_GATHER && k == 1 ? &inputs[0] : NULL;
        if (!visit_use_at(d, number, e->first_use + k, elements, place, &inputs[k])) return false;
    }
    if (!has_room(d)) return false;

    pass *p = d->pass;
    switch (e->kind) {
    case NODE_ZIP: *out = pass_zip(p, e->dtype, e->use_count, inputs); break;
    case NODE_CHECK:
        *out = pass_check(p, inputs[0], inputs[1], e->detail);
        p->origins[*out] = number;
        break;
    case NODE_GATHER: *out = inputs[1]; break;
    default: *out = pass_call(p, s->callees.at[number].function, e->dtype, e->use_count, inputs);
    }
    return true;
}

// Where the pass sees each row of a reduce start, and how far on its element `i` lies.
OWN_FRAME static bool look_at_slice(const draft *d, const entry *e, const layout *elements,
                                    int64_t i, layout *slice, int64_t *length) {
    layout base;
    layout_of_use(d->planning->segment, e, e->first_use, &base);
    layout kept = layout_without(&base, e->folded);
    layout row = layout_without(&base, ~(axis_set)e->folded);
    if (!layout_compose(elements, &kept, slice)) return false;

    slice->offset += layout_offset_of(&row, i) - row.offset;
    *length = layout_size(&row);
    return true;
}

// The operator is called on one slice of the rows after another, which makes the reduce a map.
static bool visit_unrolled_reduce(draft *d, int32_t number, const layout *elements, value *out) {
    const entry *e = entry_at(d, number);
    lw_function *combine = d->planning->segment->callees.at[number].op->combine;
    layout *slice = &d->levels[d->depth].seen;

    for (int64_t i = 0, length = 1; i < length; i++) {
        if (!look_at_slice(d, e, elements, i, slice, &length)) return refuse_without(d, number);

        value both[2] = {i ? *out : 0};
        if (!visit_seen(d, number, e->first_use, slice, NULL, &both[1])) return false;
        *out = i ? pass_call(d->pass, combine, e->dtype, 2, both) : both[1];
    }
    return true;
}

// The struct of `dtype` that an unrolled zip makes of each row's elements from `first` on. Those of
// a stored row lie side by side, and are loaded as one.
static bool visit_packed(draft *d, int32_t number, const layout *elements, lw_dtype dtype,
                         int64_t first, value *out) {
    const entry *e = entry_at(d, number);
    const use *u = &d->planning->segment->uses.at[e->first_use];
    layout *slice = &d->levels[d->depth].seen;
    if (!look_at_slice(d, e, elements, first, slice, &(int64_t){0}))
        return refuse_without(d, number);

    if (dtype == u->dtype) return visit_seen(d, number, e->first_use, slice, NULL, out);
    if (d->planning->homes[u->source] != NO_SLOT)
        return has_room(d) && visit_stored(d, number, e->first_use, slice, dtype, NULL, out);

    const dtype_info *type = dtype_of(dtype);
    value fields[LW_MAX_ARITY];
    for (int32_t i = 0; i < type->field_count; i++) {
        int64_t own = first + type->offsets[i] / dtype_of(u->dtype)->size;
        if (!visit_packed(d, number, elements, type->fields[i].dtype, own, &fields[i]))
            return false;
    }
    *out = pass_zip(d->pass, dtype, type->field_count, fields);
    return true;
}

static bool visit_unrolled(draft *d, int32_t number, const layout *elements, value *out) {
    const entry *e = entry_at(d, number);
    return e->kind == NODE_ZIP ? visit_packed(d, number, elements, e->dtype, 0, out)
                               : visit_unrolled_reduce(d, number, elements, out);
}

// Joins

OWN_FRAME static bool look_at_piece(const draft *d, int32_t join, int32_t number,
                                    const layout *elements, layout *seen) {
    const segment *s = d->planning->segment;
    const entry *e = entry_at(d, join);
    reach row = row_of_use(s, e, number);

    layout piece;
    layout_of_use(s, e, number, &piece);
    piece.shape[e->detail] = row.length;
    piece.strides[e->detail] = row.step;
    return layout_compose(elements, &piece, seen);
}

bool visit_piece(draft *d, int32_t join, int32_t number, const layout *elements, value *out) {
    layout *seen = &d->levels[d->depth].seen;
    return look_at_piece(d, join, number, elements, seen) &&
           visit_seen(d, join, number, seen, NULL, out);
}

// The index along the axis of a join, times `step`, less `first`.
OWN_FRAME static bool count_along(draft *d, const entry *e, const layout *elements, int64_t step,
                                  int64_t first, value *out) {
    layout whole, seen;
    layout_of_use(d->planning->segment, e, e->first_use, &whole);
    whole.offset = -first;
    for (int32_t axis = 0; axis < whole.ndim; axis++)
        whole.strides[axis] = axis == e->detail ? step : 0;
    if (!layout_compose(elements, &whole, &seen)) return false;

    operand counted;
    lw_dtype dtype = whole.shape[e->detail] <= INT32_MAX ? LW_INT32 : LW_INT64;
    describe_operand(d->planning->slots, NO_SLOT, dtype, &seen, &counted);
    *out = pass_index(d->pass, &counted);
    return true;
}

static value call_builtin(draft *d, builtin which, lw_dtype dtype, const value *inputs) {
    lw_function *function = builtin_function(which);
    return pass_call(d->pass, function, dtype, function->arity, inputs);
}

// Each element takes the last piece that starts at or before it.
static bool visit_join(draft *d, int32_t number, const layout *elements, value *out) {
    const entry *e = entry_at(d, number);
    layout *seen = &d->levels[d->depth].seen;
    value zero = 0, place = 0, piece = 0;
    if (elements->ndim == LW_MAX_DIMS || !count_along(d, e, elements, 0, 0, &zero))
        return refuse_without(d, number);

    *out = zero;
    int64_t first = 0;
    for (int32_t k = e->first_use; k < e->first_use + e->use_count; k++) {
        if (!has_room(d)) return false;
        if (!count_along(d, e, elements, 1, first, &place) ||
            !look_through(d, number, k, elements, seen))
            return refuse_without(d, number);

        reach row = row_of_use(d->planning->segment, e, k);
        seen->shape[seen->ndim] = row.length;
        seen->strides[seen->ndim++] = row.length > 1 ? row.step : 0;

        value outer_place = d->place;
        d->place = place;
        bool is_visited = visit_seen(d, number, k, seen, NULL, &piece);
        d->place = outer_place;
        if (!is_visited) return false;

        value has_begun = call_builtin(d, BUILTIN_greater_equal, LW_BOOL, (value[]){place, zero});
        *out = first ? call_builtin(d, BUILTIN_where, e->dtype, (value[]){has_begun, piece, *out})
                     : piece;
        first += row.length;
    }
    return true;
}

// Beyond its piece an operation meets zeros, which only the built-in functions are sure to take.
static bool can_be_in_piece(const draft *d, int32_t number) {
    const entry *e = entry_at(d, number);
    const lw_function *function = callee_function(d->planning->segment->callees.at[number]);
    return (e->kind == NODE_ZIP && !e->is_unrolled) || (function && is_builtin(function));
}

// Entries

bool visit_entry(draft *d, int32_t number, const layout *elements, value *out) {
    const entry *e = entry_at(d, number);
    int32_t first = d->pass->instruction_count;

    if (is_in_piece(d, elements) && !can_be_in_piece(d, number)) return refuse_without(d, number);

    if (e->kind == NODE_INDEX) {
        *out = visit_index(d, e, elements);
    } else if (!(e->kind == NODE_JOIN ? visit_join
                 : e->is_unrolled     ? visit_unrolled
                                      : visit_map)(d, number, elements, out)) {
        if (d->cut == NO_ENTRY && d->depth > 0) d->cut = number;
        return false;
    }

    int32_t length = d->pass->instruction_count - first;
    if (d->depth > 0 && length > d->cut_length && e->kind != NODE_INDEX) {
        d->cut = number;
        d->cut_length = length;
    }
    if (length > 0) d->count.cost += cost_of_entry(d->planning->segment, number);
    return note_visit(d, number, elements, *out);
}
