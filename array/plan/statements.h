// The cost model: which entries of a segment are statements.
//
// A statement is computed whole, once, at its place in the call order. Any other entry is inlined:
// it is computed anew in each statement that uses it, for just the elements which that one needs.
// A statement goes to memory only if it is wanted, or used beyond its own pass.
#ifndef LANEWISE_ARRAY_PLAN_STATEMENTS_H
#define LANEWISE_ARRAY_PLAN_STATEMENTS_H

#include "array/plan/guards.h"
#include "array/plan/segment.h"

// No expression nests more inlined entries than this.
enum { MAX_INLINED_DEPTH = 64 };

typedef struct duty {
    bool is_statement;
    int32_t last_use;    // The last statement that needs it.
    int32_t replaced_by; // The write that overwrites it in place, or NO_ENTRY.
} duty;

// Fills in the duty of each entry.
lw_status choose_statements(const segment *s, bool on_gpu, guards *assumed, duty *duties);

// What an entry costs for one element, in additions, without the entries that it uses.
int32_t cost_of_entry(const segment *s, int32_t number);

static inline bool is_real_fold(const entry *e) {
    return e->kind == NODE_SCAN || (e->kind == NODE_REDUCE && !e->is_unrolled);
}

#endif
