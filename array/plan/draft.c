#include "array/plan/draft.h"

#include "array/plan/visit.h"
#include "core/base/error.h"
#include "core/base/spares.h"
#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

// Statements that could stand alone share a pass only up to here. Beyond, a launch saves little,
// and the kernel is slow to compile and short of registers.
enum { MOST_SHARED_OPERANDS = 32, MOST_SHARED_FOLDS = 4, MOST_COST_BETWEEN_WRITES = 400 };

// Writes of so few elements save no memory traffic by sharing a pass, and go half as far.
enum { FEW_ELEMENTS = 4096 };

static spares spare_drafts = {sizeof(draft)};

draft *draft_create(planning *of) {
    draft *d = spares_take(&spare_drafts);
    if (!d) return NULL;

    const segment *s = of->segment;
    d->planning = of;
    d->count = (draft_counts){0};
    d->pass = pass_create();
    d->finished = pass_create();
    d->last_visits = allocate((size_t)(s->entries.count + s->uses.count) * sizeof(int32_t));
    if (!d->pass || !d->finished || !d->last_visits) {
        draft_release(d);
        return NULL;
    }

    d->scalar_values = d->last_visits + s->entries.count;
    memset(d->last_visits, -1, (size_t)s->entries.count * sizeof(int32_t));
    return d;
}

void draft_release(draft *d) {
    if (!d) return;

    pass_release(d->pass);
    pass_release(d->finished);
    free(d->last_visits);
    spares_put(&spare_drafts, d);
}

void draft_clear(draft *d) {
    forget_visits(d, 0);
    d->count = (draft_counts){0};
    pass_clear(d->pass);
}

// Shapes

// The axes of a shape that have more than one element and are not `left_out`.
static layout proper_axes(int32_t ndim, const int64_t *shape, axis_set left_out) {
    layout out;
    out.ndim = 0;
    for (int32_t axis = 0; axis < ndim; axis++)
        if (shape[axis] != 1 && !has_axis(left_out, axis)) out.shape[out.ndim++] = shape[axis];
    return out;
}

static bool have_one_shape(const layout *a, const layout *b) {
    return a->ndim == b->ndim &&
           memcmp(a->shape, b->shape, (size_t)a->ndim * sizeof *a->shape) == 0;
}

// Counts the elements of the pass in C order, or its rows.
static void count_in_pass(const pass *p, bool is_per_row, int64_t unit, layout *out) {
    out->ndim = p->ndim;
    out->offset = 0;
    for (int32_t axis = p->ndim - 1; axis >= 0; axis--) {
        bool counts = !is_per_row || !has_axis(p->folded, axis);
        out->shape[axis] = p->shape[axis];
        out->strides[axis] = counts ? unit : 0;
        if (counts) unit *= p->shape[axis];
    }
}

// The part of a join's elements that one piece has, in bytes.
static layout region_of_piece(const segment *s, const statement *piece) {
    const entry *e = &s->entries.at[piece->entry];
    layout part;
    layout_contiguous(e->ndim, shape_of_entry(s, e), dtype_of(e->dtype)->size, &part);

    for (int32_t k = 0; k < piece->piece; k++)
        part.offset += row_of_use(s, e, e->first_use + k).length * part.strides[e->detail];
    part.shape[e->detail] = row_of_use(s, e, e->first_use + piece->piece).length;
    return part;
}

static layout shape_of_statement(const segment *s, const statement *added) {
    const entry *e = &s->entries.at[added->entry];
    if (e->kind == NODE_INDEX)
        return proper_axes(1, &(int64_t){e->bytes / dtype_of(e->dtype)->size}, 0);
    if (added->part == PIECE) return proper_axes(e->ndim, region_of_piece(s, added).shape, 0);

    return proper_axes(e->ndim, shape_of_entry(s, e), e->is_unrolled ? e->folded : 0);
}

// Finds the level at which a statement has its place in the pass, if it has any.
static bool take_shape(draft *d, const statement *added) {
    const entry *e = &d->planning->segment->entries.at[added->entry];
    pass *p = d->pass;
    layout own = shape_of_statement(d->planning->segment, added);
    if (d->count.statements == 0) {
        p->ndim = own.ndim;
        memcpy(p->shape, own.shape, (size_t)own.ndim * sizeof *own.shape);
    }

    layout elements = proper_axes(p->ndim, p->shape, 0);
    d->is_per_row = !have_one_shape(&own, &elements);
    if (!d->is_per_row) return !d->count.has_row_writes;

    layout totals = proper_axes(p->ndim, p->shape, p->folded);
    return have_one_shape(&own, &totals) && d->count.scans == 0 && !is_real_fold(e);
}

// Folds

static bool take_rows(draft *d, const entry *e) {
    const int64_t *shape = shape_of_entry(d->planning->segment, e);
    pass *p = d->pass;

    axis_set folded = 0;
    fold_order order = {e->widest > 0, e->widest, .has_several_sources = e->has_several_sources};
    for (int32_t axis = 0, own = 0; axis < e->ndim; axis++) {
        if (shape[axis] == 1) continue;

        if (has_axis(e->folded, axis)) folded |= only_axis(own);
        if (order.is_fixed) order.distances[own] = shape[e->ndim + axis];
        own++;
    }

    if (d->count.has_scatters || d->count.folds == MOST_SHARED_FOLDS) return false;
    if (p->folded && (p->folded != folded || p->reversed != e->reverse)) return false;
    if (order.is_fixed && p->order.is_fixed &&
        (order.widest != p->order.widest ||
         (e->kind == NODE_SCAN && order.has_several_sources != p->order.has_several_sources) ||
         memcmp(order.distances, p->order.distances, sizeof order.distances) != 0))
        return false;

    p->folded = folded;
    p->reversed = e->reverse;
    if (order.is_fixed && !(p->order.is_fixed && e->kind == NODE_REDUCE)) p->order = order;
    return true;
}

static bool add_member(draft *d, int32_t number, value result, bool is_per_row) {
    if (d->count.members == MAX_MEMBERS) return refuse(d, NEEDS_ROOM);

    d->members[d->count.members++] = (member){number, result, is_per_row};
    return true;
}

static bool add_fold(draft *d, int32_t number, const layout *elements) {
    const segment *s = d->planning->segment;
    const entry *e = &s->entries.at[number];
    if (!take_rows(d, e)) return refuse(d, NEEDS_OWN_PASS);

    value inputs[2] = {0};
    for (int32_t k = 0; k < e->use_count; k++)
        if (!visit_use(d, number, e->first_use + k, elements, &inputs[k])) return false;

    lw_operator *op = s->callees.at[number].op;
    bool is_scan = e->kind == NODE_SCAN;
    value result = is_scan ? pass_scan(d->pass, op, e->exclusive, e->use_count, inputs)
                           : pass_reduce(d->pass, op, inputs[0]);
    d->count.folds++;
    d->count.scans += is_scan;

    layout results;
    count_in_pass(d->pass, !is_scan, 1, &results);
    return note_visit(d, number, &results, result) && add_member(d, number, result, !is_scan);
}

// Writes

// The operand of a contiguous buffer with an element for each element of the pass, or for each row.
static operand whole_slot(const draft *d, int32_t slot, lw_dtype dtype, bool is_per_row) {
    layout where;
    count_in_pass(d->pass, is_per_row, dtype_of(dtype)->size, &where);

    operand whole;
    describe_operand(d->planning->slots, slot, dtype, &where, &whole);
    return whole;
}

// One thread may read an element and then write it, but no other thread may touch it.
static bool spares_reads(draft *d, const operand *to) {
    const pass *p = d->pass;
    region written = region_of_operand(p, to);

    for (int32_t i = d->count.reads - 1; i >= 0; i--) {
        const memory_read *each = &d->reads[i];
        const operand *from = &p->operands[p->instructions[each->elements].subject];
        if (from->slot != to->slot) continue;

        region read = region_of_operand(p, from);
        bool is_own = !to->row.length && each->is_per_row == d->is_per_row &&
                      assume_same(d->planning->assumed, &read, &written);
        if (!is_own && !assume_disjoint(d->planning->assumed, &read, &written))
            return refuse(d, i >= d->first_read ? READS_ITS_DESTINATION : NEEDS_OWN_PASS);
    }
    return true;
}

// An earlier write of the same view is dropped, as nothing has read it from memory.
static bool follows_writes(draft *d, const operand *to) {
    region written = region_of_operand(d->pass, to);

    for (pending_write *each = d->writes; each < d->writes + d->count.writes; each++) {
        if (each->replaced_by >= 0) continue;

        // The buffers of other code may overlap without our knowing.
        const entry *earlier = &d->planning->segment->entries.at[each->of.entry];
        if (each->to.slot != to->slot) {
            if (earlier->is_fixed) return false;
            continue;
        }

        if (each->of.part == PIECE) return false;

        region before = region_of_operand(d->pass, &each->to);
        if (!to->row.length && assume_same(d->planning->assumed, &before, &written))
            each->replaced_by = d->count.writes;
        else if (!assume_disjoint(d->planning->assumed, &before, &written))
            return false;
    }
    return true;
}

static bool visit_written(draft *d, const statement *write, write_input which,
                          const layout *elements, value *out) {
    const segment *s = d->planning->segment;
    int32_t number = s->entries.at[write->entry].first_use + (int32_t)which;
    if (write->part != WRITE_FROM_ASIDE) return visit_use(d, write->entry, number, elements, out);

    operand from =
        whole_slot(d, write->aside[which - WRITE_VALUES], s->uses.at[number].dtype, false);
    *out = pass_load(d->pass, &from);
    return true;
}

static void put_aside(draft *d, const statement *write, int32_t slot, value stored) {
    operand to = whole_slot(d, slot, d->pass->instructions[stored].dtype, d->is_per_row);
    d->writes[d->count.writes++] = (pending_write){*write, to, stored, .replaced_by = -1};
}

static bool add_piece(draft *d, const statement *piece, const layout *elements) {
    const segment *s = d->planning->segment;
    const entry *e = &s->entries.at[piece->entry];
    value stored;
    if (!visit_piece(d, piece->entry, e->first_use + piece->piece, elements, &stored) ||
        !has_room(d))
        return false;

    layout part = region_of_piece(s, piece), seen;
    layout_compose(elements, &part, &seen);

    pending_write *added = &d->writes[d->count.writes++];
    *added = (pending_write){*piece, .stored = stored, .replaced_by = -1};
    describe_operand(d->planning->slots, d->planning->homes[piece->entry], e->dtype, &seen,
                     &added->to);
    return true;
}

// A store that is replaced takes its bad indices with it, and only a write of the whole may do
// that.
static bool hides_checks(const draft *d, const entry *next) {
    for (const pending_write *each = d->writes; each < d->writes + d->count.writes; each++)
        if (each->replaced_by == d->count.writes)
            return !next->covers && involves_checks(d->planning->segment);
    return false;
}

static bool add_write(draft *d, const statement *write, const layout *elements) {
    const entry *e = &d->planning->segment->entries.at[write->entry];
    bool scatters = e->use_count > WRITE_PLACES;
    if (scatters && d->is_per_row) return refuse(d, NEEDS_OWN_PASS);

    value stored, place = 0;
    if (!visit_written(d, write, WRITE_VALUES, elements, &stored)) return false;
    if (scatters && !visit_written(d, write, WRITE_PLACES, elements, &place)) return false;
    if (!has_room(d)) return false;

    if (write->part == PUT_ASIDE) {
        put_aside(d, write, write->aside[0], stored);
        if (scatters) put_aside(d, write, write->aside[1], place);
        return true;
    }

    operand to;
    if (!operand_of_use(d, write->entry, e->first_use + WRITE_DESTINATION,
                        d->planning->homes[write->entry], elements, &to))
        return refuse(d, NEEDS_OWN_PASS);
    if (!spares_reads(d, &to)) return false;
    if (!follows_writes(d, &to) || hides_checks(d, e)) return refuse(d, NEEDS_OWN_PASS);

    to.in_place = write->in_place;
    d->count.has_scatters |= scatters;
    d->count.has_row_writes |= d->is_per_row;
    d->writes[d->count.writes++] = (pending_write){*write, to, stored, place, -1};
    return true;
}

bool draft_writes_to(const draft *d, int32_t slot) {
    for (const pending_write *each = d->writes; each < d->writes + d->count.writes; each++)
        if (each->to.slot == slot) return true;
    return false;
}

// Finishing

static bool is_needed_from(const draft *d, const member *computed, int32_t position) {
    const planning *of = d->planning;
    return of->segment->entries.at[computed->entry].is_wanted ||
           of->duties[computed->entry].last_use >= position;
}

static void add_stores_of_writes(draft *d) {
    const segment *s = d->planning->segment;
    for (const pending_write *each = d->writes; each < d->writes + d->count.writes; each++) {
        if (each->replaced_by >= 0) continue;

        if (each->to.row.length)
            pass_scatter(d->pass, &each->to, s->callees.at[each->of.entry].op, each->stored,
                         each->place);
        else
            pass_store(d->pass, &each->to, each->stored);
    }
}

// Makes the pass as it is if the statements from `position` on do not join it.
static lw_status finish_at(draft *d, int32_t position, bool gives_homes) {
    planning *of = d->planning;
    TRY(vector_reserve(&of->slots->all, d->count.members));
    pass_length length = pass_measure(d->pass);
    int32_t slot_count = of->slots->all.count;

    for (const member *each = d->members; each < d->members + d->count.members; each++) {
        if (!is_needed_from(d, each, position)) continue;

        const entry *e = &of->segment->entries.at[each->entry];
        int32_t slot;
        TRY(add_new_slot(of->slots, e->bytes, &slot));
        if (gives_homes) of->homes[each->entry] = slot;

        operand to = whole_slot(d, slot, e->dtype, each->is_per_row);
        pass_store(d->pass, &to, each->result);
    }
    add_stores_of_writes(d);

    pass_copy(d->pass, d->finished);
    pass_shorten(d->pass, length);
    if (!gives_homes) of->slots->all.count = slot_count;
    return plan_pass(of->device, d->finished, &d->planned);
}

lw_status draft_finish(draft *d) {
    return finish_at(d, d->planning->position, true);
}

// Joining

static bool add_statement(draft *d, const statement *added) {
    const entry *e = &d->planning->segment->entries.at[added->entry];
    if (!take_shape(d, added)) return refuse(d, NEEDS_OWN_PASS);

    layout *elements = &d->levels[0].elements;
    count_in_pass(d->pass, d->is_per_row, 1, elements);
    if (is_real_fold(e)) return add_fold(d, added->entry, elements);

    if (e->kind == NODE_WRITE) return add_write(d, added, elements);
    if (added->part == PIECE) return add_piece(d, added, elements);

    value result;
    return has_room(d) && visit_entry(d, added->entry, elements, &result) &&
           add_member(d, added->entry, result, d->is_per_row);
}

static bool writes_in_place_here(const draft *d) {
    for (const pending_write *each = d->writes; each < d->writes + d->count.writes; each++)
        if (each->to.in_place) return true;
    return false;
}

static bool is_worth_sharing(const draft *d, const draft_counts *before, int32_t position) {
    if (d->planning->is_modest && !d->takes_member) return false;

    int32_t operands = d->pass->operand_count;
    for (const pending_write *each = d->writes; each < d->writes + d->count.writes; each++)
        operands += each->replaced_by < 0;
    for (const member *each = d->members; each < d->members + d->count.members; each++)
        operands += is_needed_from(d, each, position);

    if (before->writes == 0) return operands <= MOST_SHARED_OPERANDS;

    int64_t elements = 1;
    for (int32_t axis = 0; axis < d->pass->ndim; axis++) elements *= d->pass->shape[axis];
    int32_t share = elements <= FEW_ELEMENTS ? 2 : 1;
    return share * operands <= MOST_SHARED_OPERANDS &&
           share * d->count.cost <= MOST_COST_BETWEEN_WRITES;
}

// Elements are overwritten only in the last stage of the last launch, when all loads are done. A
// row's element is overwritten only if the fold stands between that and all other lanes' loads of
// it.
static bool can_run_folds(const draft *d) {
    const pass *p = d->finished;
    const schedule *when = &d->planned.when;
    if (when->reduce_count + when->scan_count == 0 || !plan_can_run(&d->planned)) return false;

    int32_t last = when->last_element_stage;
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        if (!is_write(in) || !p->operands[in->subject].in_place) continue;

        bool is_last = when->of[i].stage == last && (last > 0 || plan_chunks(&d->planned) == 1);
        if (when->of[i].level == PER_ROW ? last > 0 : !is_last) return false;
    }
    return true;
}

static lw_status check_joined(draft *d, const statement *added, const draft_counts *before,
                              bool *can_stay) {
    bool is_placed =
        added->entry == d->planning->position && is_last_part(d->planning->segment, added);
    int32_t position = d->planning->position + is_placed;

    *can_stay = !(writes_in_place_here(d) && may_take_long(d->pass)) &&
                (before->statements == 0 || is_worth_sharing(d, before, position));
    if (*can_stay && before->statements > 0 && d->count.folds > 0) {
        TRY(finish_at(d, position, false));
        *can_stay = can_run_folds(d);
    }
    if (!*can_stay) refuse(d, NEEDS_OWN_PASS);
    return LW_OK;
}

// All that a refused statement may have changed.
typedef struct savepoint {
    draft_counts count;
    pass_length length;
    axis_set folded;
    bool reversed;
    fold_order order;
    int32_t guard_count, test_count;
} savepoint;

static void roll_back(draft *d, const savepoint *saved) {
    forget_visits(d, saved->count.visits);
    d->count = saved->count;
    for (pending_write *each = d->writes; each < d->writes + d->count.writes; each++)
        if (each->replaced_by >= d->count.writes) each->replaced_by = -1;

    pass_shorten(d->pass, saved->length);
    d->pass->folded = saved->folded;
    d->pass->reversed = saved->reversed;
    d->pass->order = saved->order;
    d->planning->assumed->pairs.count = saved->guard_count;
    d->planning->assumed->tests.count = saved->test_count;
}

lw_status draft_add(draft *d, const statement *added, bool *has_joined) {
    const pass *p = d->pass;
    const guards *assumed = d->planning->assumed;
    const savepoint saved = {d->count, pass_measure(p),      p->folded,           p->reversed,
                             p->order, assumed->pairs.count, assumed->tests.count};

    d->depth = d->cut_length = 0;
    d->cut = NO_ENTRY;
    d->takes_member = false;
    d->first_read = d->count.reads;
    *has_joined = add_statement(d, added);
    if (*has_joined) TRY(check_joined(d, added, &saved.count, has_joined));

    if (*has_joined)
        d->count.statements++;
    else
        roll_back(d, &saved);
    return LW_OK;
}
