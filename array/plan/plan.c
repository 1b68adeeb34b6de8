// The partition: statements go into passes in call order, each into the last pass if it can.
#include "array/plan/plan.h"

#include "array/plan/steps.h"
#include "core/base/error.h"
#include "core/device/device.h"
#include "core/types/dtype.h"

#include <stdlib.h>

typedef struct partition {
    planning known;
    plan *made;
    draft *open;
    step_writer steps;
    int32_t last;    // The latest statement that the open pass has taken.
    bool is_closing; // A failure is then that pass's, and not the next statement's.
} partition;

static const entry *entry_at(const partition *p, int32_t number) {
    return &p->known.segment->entries.at[number];
}

static lw_status close_pass(partition *p) {
    if (p->open->count.statements == 0) return LW_OK;

    p->is_closing = true;
    TRY(draft_finish(p->open));
    TRY(add_pass_step(&p->steps, p->open, p->last));
    p->is_closing = false;
    draft_clear(p->open);
    return LW_OK;
}

static lw_status place_value(partition *p, int32_t number);

// Adds a statement to the open pass or to a new one, after any parts that must be cut out of it.
// `is_placed` is false for a write that cannot go straight to its home.
static lw_status try_to_place(partition *p, const statement *placed, bool *is_placed) {
    for (;;) {
        draft *d = p->open;
        TRY(draft_add(d, placed, is_placed));
        if (*is_placed) {
            p->last = placed->entry;
            return LW_OK;
        }

        if (d->refused == READS_ITS_DESTINATION) return LW_OK;

        if (d->refused != NEEDS_CUT && d->count.statements > 0) {
            TRY(close_pass(p));
        } else if (d->refused == NEEDS_OWN_PASS || d->cut == NO_ENTRY) {
            return LW_OK;
        } else {
            p->known.duties[d->cut].is_statement = true;
            TRY(place_value(p, d->cut));
        }
    }
}

static lw_status place(partition *p, const statement *placed) {
    bool is_placed;
    TRY(try_to_place(p, placed, &is_placed));
    return is_placed ? LW_OK : FAIL(LW_ERROR_UNSUPPORTED, "the operation does not fit one kernel");
}

static lw_status place_value(partition *p, int32_t number) {
    const entry *e = entry_at(p, number);
    if (e->kind != NODE_JOIN) return place(p, &(statement){number});

    statement piece = {number, .part = PIECE, .first_step = p->made->steps.count};
    TRY(add_new_slot(p->known.slots, e->bytes, &p->known.homes[number]));
    for (; piece.piece < e->use_count; piece.piece++) TRY(place(p, &piece));
    return LW_OK;
}

// The bytes of the values of a write, or of its places.
static int64_t bytes_of_input(const segment *s, const entry *write, int32_t which) {
    if (which >= write->use_count) return 0;

    int64_t bytes = dtype_of(s->uses.at[write->first_use + which].dtype)->size;
    for (int32_t axis = 0; axis < write->ndim; axis++) bytes *= shape_of_entry(s, write)[axis];
    return bytes;
}

static lw_status place_through_aside(partition *p, statement write) {
    const entry *e = entry_at(p, write.entry);
    for (int32_t k = WRITE_VALUES; k < e->use_count; k++)
        TRY(add_new_slot(p->known.slots, bytes_of_input(p->known.segment, e, k),
                         &write.aside[k - WRITE_VALUES]));

    write.first_step = p->made->steps.count;
    write.part = PUT_ASIDE;
    TRY(place(p, &write));
    TRY(close_pass(p));
    write.part = WRITE_FROM_ASIDE;
    return place(p, &write);
}

// The older value stays as it is, and the write goes to new memory, or to a copy. That is made
// ahead of the open pass if it can be.
static lw_status place_elsewhere(partition *p, int32_t number) {
    const entry *e = entry_at(p, number);
    int32_t older = older_value(p->known.segment, e);
    int32_t *homes = p->known.homes;
    if (!e->covers && (homes[older] == NO_SLOT || draft_writes_to(p->open, homes[older])))
        TRY(close_pass(p));

    TRY(add_new_slot(p->known.slots, e->bytes, &homes[number]));
    if (!e->covers) TRY(add_copy_step(&p->steps, homes[older], homes[number], number));
    return place(p, &(statement){number});
}

static lw_status place_write(partition *p, int32_t number) {
    const entry *e = entry_at(p, number);
    int32_t older = older_value(p->known.segment, e);
    if (!can_write_in_place(p->known.segment, e)) return place_elsewhere(p, number);

    int32_t *homes = p->known.homes;
    if (homes[older] == NO_SLOT) TRY(close_pass(p));
    homes[number] = homes[older];

    bool is_placed;
    statement write = {number, .in_place = true};
    TRY(try_to_place(p, &write, &is_placed));
    if (is_placed) return LW_OK;

    const segment *s = p->known.segment;
    int64_t aside = bytes_of_input(s, e, WRITE_VALUES) + bytes_of_input(s, e, WRITE_PLACES);
    return e->is_fixed || aside < e->bytes ? place_through_aside(p, write)
                                           : place_elsewhere(p, number);
}

// A fill that is then written to, as the result of a filter is.
static bool is_blank(const partition *p, int32_t number) {
    const duty *own = &p->known.duties[number];
    return own->is_statement && own->replaced_by != NO_ENTRY &&
           entry_at(p, number)->use_count == 1 &&
           p->known.segment->uses.at[entry_at(p, number)->first_use].source == SCALAR;
}

// Those up to the next write go first, so that they do not come between it and its sources.
static lw_status place_blanks(partition *p, int32_t first) {
    for (int32_t i = first; i < p->known.segment->entries.count; i++) {
        if (entry_at(p, i)->kind == NODE_WRITE) break;
        if (!is_blank(p, i)) continue;

        TRY(place(p, &(statement){i}));
        TRY(close_pass(p));
    }
    return LW_OK;
}

static lw_status place_all(partition *p) {
    const segment *s = p->known.segment;
    for (int32_t i = 0; i < s->entries.count; i++) {
        p->known.position = i;
        if (entry_at(p, i)->starts_turn) {
            TRY(close_pass(p));
            TRY(end_list(&p->steps));
        }
        if (i == 0 || entry_at(p, i - 1)->kind == NODE_WRITE) TRY(place_blanks(p, i));

        if (entry_at(p, i)->kind == NODE_WRITE)
            TRY(place_write(p, i));
        else if (p->known.duties[i].is_statement && !is_blank(p, i))
            TRY(place_value(p, i));
    }

    p->known.position = s->entries.count;
    return close_pass(p);
}

static lw_status house_inputs(partition *p) {
    const segment *s = p->known.segment;
    for (int32_t i = 0; i < s->entries.count; i++) {
        const entry *e = entry_at(p, i);
        p->known.homes[i] = e->kind == NODE_BUFFER ? p->made->inputs.count : NO_SLOT;
        if (e->kind != NODE_BUFFER) continue;

        TRY(vector_push(&p->made->inputs, i));
        TRY(vector_push(&p->known.slots->all, (slot_size){e->bytes, e->skew}));
    }
    return LW_OK;
}

static lw_status fill_plan(partition *p) {
    const segment *s = p->known.segment;
    bool on_gpu = device_capabilities(p->known.device)->gpu;
    TRY(choose_statements(s, on_gpu, p->known.assumed, p->known.duties));
    TRY(house_inputs(p));
    TRY(step_writer_init(p->made, s, &p->steps));
    TRY(place_all(p));
    TRY(end_steps(&p->steps, s));
    return p->known.assumed->failed ? LW_ERROR_MEMORY : LW_OK;
}

static plan *partition_segment(lw_device *device, const segment *s, bool is_modest,
                               explanation *explained, int32_t *blamed) {
    plan *made = allocate(sizeof *made);
    if (!made) return NULL;

    script_init(device, s->offsets.at, &made->script);
    made->is_modest = is_modest;
    made->script.explained = explained;
    made->assumed.offsets = s->offsets.at;

    size_t count = (size_t)s->entries.count;
    partition p = {{s, device, &made->script.slots, &made->assumed}, made};
    p.known.is_modest = is_modest;
    p.known.duties = allocate_uncleared(count * sizeof(duty));
    p.known.homes = allocate_uncleared(count * sizeof(int32_t));
    p.open = draft_create(&p.known);
    lw_status status = p.known.duties && p.known.homes && p.open ? fill_plan(&p) : LW_ERROR_MEMORY;

    *blamed = !p.is_closing && p.known.position < s->entries.count ? p.known.position : p.last;
    step_writer_free(&p.steps);
    draft_release(p.open);
    free(p.known.duties);
    free(p.known.homes);
    if (status == LW_OK) return made;

    plan_release(made);
    return NULL;
}

plan *plan_create(lw_device *device, const segment *s, explanation *explained, int32_t *blamed) {
    return partition_segment(device, s, false, explained, blamed);
}

plan *plan_create_modest(lw_device *device, const segment *s, int32_t *blamed) {
    return partition_segment(device, s, true, NULL, blamed);
}

lw_status plan_build(plan **built, const segment *s, int32_t *blamed) {
    bool fits;
    int32_t failed;
    lw_status status = script_build(&(*built)->script, &fits, &failed);
    if (status != LW_OK) {
        const step *lacking = (*built)->steps.at;
        while (lacking->command_end <= failed) lacking++;
        *blamed = lacking->entry;
    }
    if (status != LW_OK || fits) return status;

    LW_AUTO(plan) *unfit = *built;
    *built = partition_segment(unfit->script.device, s, unfit->is_modest, NULL, blamed);
    return *built ? plan_build(built, s, blamed) : lw_error_status();
}

void plan_release(plan *unused) {
    if (!unused) return;

    script_free(&unused->script);
    guards_free(&unused->assumed);
    free(unused->inputs.at);
    free(unused->steps.at);
    free(unused->results.at);
    free(unused->causes.at);
    free(unused->arrivals.at);
    free(unused->lifetimes.at);
    free(unused);
}
