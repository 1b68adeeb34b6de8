// A draft is a pass that takes one statement after another, for as long as they can share it.
//
//   1. A statement has the shape of the pass or, after a reduce, that of its totals.
//   2. All folds have the same rows and the same order.
//   3. A statement takes the value of an earlier one only element by element, or along its row.
//   4. Two views of one buffer, of which one is written, are disjoint or the very same.
//   5. Only the last launch of a pass writes in place, and that ends soon, so that no failure or
//      interrupt leaves an array torn.
#ifndef LANEWISE_ARRAY_PLAN_DRAFT_H
#define LANEWISE_ARRAY_PLAN_DRAFT_H

#include "array/plan/statements.h"
#include "kernels/launch/pass_plan.h"

// What the planner knows of a segment.
typedef struct planning {
    const segment *segment;
    lw_device *device;
    slot_list *slots;
    guards *assumed;
    duty *duties;
    int32_t *homes;   // The slot of each entry, once it has one.
    bool is_modest;   // See plan.h.
    int32_t position; // The statements before this entry have all been placed.
} planning;

// Most statements are added whole. A write whose values overlap its destination first puts them,
// and any places, aside. A join is written piece by piece.
typedef enum statement_part { WHOLE, PUT_ASIDE, WRITE_FROM_ASIDE, PIECE } statement_part;

typedef struct statement {
    int32_t entry;
    bool in_place; // A write to memory that holds a value which a failure would fall back on.
    statement_part part;
    int32_t first_step; // Of all its parts, at the earliest.
    int32_t aside[2];   // The slots for the values and the places.
    int32_t piece;
} statement;

typedef enum refusal {
    NEEDS_OWN_PASS,
    READS_ITS_DESTINATION, // And not just element by element.
    NEEDS_ROOM,            // `cut` is the largest part of it that had room, or NO_ENTRY.
    NEEDS_CUT,             // `cut` must become a statement first.
} refusal;

// A statement that the pass computes.
typedef struct member {
    int32_t entry;
    value result;
    bool is_per_row;
} member;

typedef struct pending_write {
    statement of;
    operand to;
    value stored, place;
    int32_t replaced_by; // A later write of the same view, or -1.
} pending_write;

typedef struct memory_read {
    value elements;
    bool is_per_row;
} memory_read;

// A view of an entry that the pass has computed. Its offset and strides are in `visited_views`.
typedef struct visit {
    int32_t entry;
    int32_t earlier; // Another visit of that entry, or -1.
    value result;
} visit;

// The layouts of one step down an expression. They would take too much of a small stack.
typedef struct walk_level {
    layout elements; // Of the entry.
    layout seen;     // Of the use at hand.
} walk_level;

enum { MAX_MEMBERS = 128, MAX_VISITS = 2 * MAX_INSTRUCTIONS };

typedef struct draft_counts {
    int32_t statements, members, writes, reads, visits;
    int32_t folds, scans;
    int32_t cost;
    bool has_scatters, has_row_writes;
} draft_counts;

typedef struct draft {
    planning *planning;
    pass *pass; // Without its stores.
    draft_counts count;

    // Of the statement at hand.
    bool is_per_row;
    bool takes_member; // It uses the value of an earlier statement of the pass.
    value place;       // Along the piece of a join that the walk is in.
    int32_t first_read, depth;
    refusal refused;
    int32_t cut, cut_length;

    // What draft_finish gives.
    pass *finished;
    pass_plan planned;

    int32_t *last_visits;   // Of each entry, or -1.
    int32_t *scalar_values; // Of each use. It may be stale.
    member members[MAX_MEMBERS];
    pending_write writes[MAX_OPERANDS];
    memory_read reads[MAX_OPERANDS];
    visit visits[MAX_VISITS];
    walk_level levels[MAX_INLINED_DEPTH + 2];
    int64_t visited_views[MAX_VISITS * (3 + LW_MAX_DIMS)];
} draft;

static inline bool is_last_part(const segment *s, const statement *added) {
    return added->part == PIECE ? added->piece == s->entries.at[added->entry].use_count - 1
                                : added->part != PUT_ASIDE;
}

draft *draft_create(planning *of);
void draft_release(draft *d);
LW_DEFINE_AUTO(draft)

// Adds the statement if it can join. A write or a join has its home. A refusal leaves the draft as
// it was, but for `refused` and `cut`.
lw_status draft_add(draft *d, const statement *added, bool *has_joined);

bool draft_writes_to(const draft *d, int32_t slot);

// Makes `finished` and `planned`. Each member that is needed later gets a home.
lw_status draft_finish(draft *d);

void draft_clear(draft *d);

#endif
