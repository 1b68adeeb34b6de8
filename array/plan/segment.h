// A segment is a stretch of recorded operations as plain data: all that the planner gets to see.
//
// Its entries are in call order. Each stands for one immutable, C-contiguous value, and uses views
// of earlier entries. Entries, uses and numbers have no padding, and are the key of the segment's
// plan. They leave out the scalars' values and the offsets into stored values, so a loop over a
// sliding window finds its plan again.
#ifndef LANEWISE_ARRAY_PLAN_SEGMENT_H
#define LANEWISE_ARRAY_PLAN_SEGMENT_H

#include "array/plan/kinds.h"
#include "kernels/ir/pass.h"

enum { NO_ENTRY = -1, SCALAR = -2 };

typedef struct entry {
    uint64_t fingerprint; // Of what it calls.
    int64_t bytes;
    lw_dtype dtype;
    uint32_t folded; // Of the uses' shape.
    int32_t first_use;
    int32_t first_number; // The shape of its uses. The distances of a fold_order follow, if any.
    uint16_t widest;      // Of a fold_order; 0 if it has none.
    bool has_several_sources;
    uint8_t kind, ndim, use_count;
    uint8_t detail; // The reason of a check, or the axis of a join.
    uint8_t skew;   // Of a buffer.

    bool exclusive, reverse; // Of a scan.
    bool is_unrolled; // A reduce or a zip that takes a row's elements in turn, as a map would.
    bool covers;      // A write of all elements.
    bool is_fixed;    // A write that must go to the older value's own buffer.

    bool is_kept;   // Work beyond the segment may need its value.
    bool is_wanted; // It is kept, and is to be stored.

    // Another thread recorded the operation before it. Their work shares no pass, or each way in
    // which threads take turns would need a kernel.
    bool starts_turn;
} entry;

typedef struct use {
    int64_t offset;       // 0 for a view of stored elements. The origin of a scalar.
    int32_t source;       // An entry, NO_ENTRY or SCALAR.
    lw_dtype dtype;       // That of a field, if it is not the source's.
    int32_t first_number; // The strides. The reach of its rows follows, if it has any.
    int32_t has_rows;     // Each element starts a row, which is used at computed places.
} use;

typedef struct segment {
    VECTOR(entry) entries;
    VECTOR(use) uses;
    VECTOR(int64_t) numbers;
    bool reads_faults; // A buffer in it depends on checks that nobody has seen pass.

    VECTOR(int64_t) offsets; // Of each use.
    VECTOR(uint8_t) scalars;
    VECTOR(callee) callees; // Of each entry. Only the making of a plan needs these.
} segment;

static inline const int64_t *shape_of_entry(const segment *s, const entry *of) {
    return s->numbers.at + of->first_number;
}

static inline const int64_t *strides_of_use(const segment *s, int32_t number) {
    return s->numbers.at + s->uses.at[number].first_number;
}

static inline reach row_of_use(const segment *s, const entry *user, int32_t number) {
    const int64_t *row = strides_of_use(s, number) + user->ndim;
    return s->uses.at[number].has_rows ? (reach){row[0], row[1]} : (reach){0};
}

// Whether a use reaches its source at places that the user computes.
static inline bool is_read_at_places(const segment *s, const entry *user, int32_t number) {
    return s->uses.at[number].has_rows && user->kind != NODE_JOIN;
}

static inline void layout_of_use(const segment *s, const entry *user, int32_t number, layout *out) {
    out->ndim = user->ndim;
    out->offset = s->offsets.at[number];
    for (int32_t axis = 0; axis < user->ndim; axis++) {
        out->shape[axis] = shape_of_entry(s, user)[axis];
        out->strides[axis] = strides_of_use(s, number)[axis];
    }
}

static inline bool makes_checks(const segment *s, const entry *e) {
    bool reads_whole = false;
    for (int32_t k = 0; k < e->use_count; k++) reads_whole |= s->uses.at[e->first_use + k].has_rows;
    return e->kind == NODE_CHECK || (e->kind == NODE_MAP && reads_whole);
}

static inline bool involves_checks(const segment *s) {
    bool found = s->reads_faults;
    VECTOR_EACH (each, &s->entries) found |= makes_checks(s, each);
    return found;
}

// The entry that a write replaces, or NO_ENTRY.
static inline int32_t older_value(const segment *s, const entry *write) {
    return s->uses.at[write->first_use + WRITE_DESTINATION].source;
}

// Whether the write may go to the memory of the value that it replaces.
static inline bool can_write_in_place(const segment *s, const entry *write) {
    int32_t older = older_value(s, write);
    return older != NO_ENTRY && (write->is_fixed || !s->entries.at[older].is_kept);
}

#endif
