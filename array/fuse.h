// From nodes to one pass.
//
// A walk goes from the requested nodes down to buffers, carrying the layout through which the pass
// sees each node. It reads shapes and strides, never reference counts. Where no rule applies, it
// names a node to cut, which must be evaluated before the walk is tried again.
//
//   1. Views compose. A pending node counts as C-contiguous, so a view of it is a layout.
//   2. Maps always join. But what one evaluation has fused is cut when a later one reaches it,
//      unless it is larger than the buffers that it comes from.
//   3. The first fold chooses the rows, if the view takes none of its results twice, or repeats
//      them just along rows of the fold's own shape.
//   4. A fold over the same rows joins. The plan says whether such rows are short enough.
#ifndef LANEWISE_ARRAY_FUSE_H
#define LANEWISE_ARRAY_FUSE_H

#include "array/node.h"

typedef struct request {
    node *root;
    const view *destination; // Where the root's items go; NULL for a buffer of its own.
    int32_t companion_count; // Further nodes, each of which is stored too if it fits in.
    node *const *companions;
} request;

typedef struct output {
    node *node;
    int32_t operand; // Still without a buffer.
} output;

// A view that the walk has met, and its value.
typedef struct visit {
    const node *node;
    lw_dtype dtype;
    value result;
    int64_t offset;
    int64_t strides[LW_MAX_DIMS];
} visit;

typedef struct fusion {
    uint64_t serial; // Of the evaluation.
    bool explains;
    bool is_unasked; // The program has not asked for it, so it must leave no mark on other nodes.
    pass *pass;

    // What `fuse` found. These nodes are retained.
    node *cut;
    node *first_fold; // The one to cut if the rows prove too long.
    int32_t output_count, loaded_count;
    output outputs[MAX_PASS_WEIGHT];
    node *loaded[MAX_PASS_WEIGHT]; // Pinned.

    const node *root;
    int32_t weight;
    int32_t root_ndim;
    bool rows_are_last; // The axes that a reduce added to the pass were the last of its input.
    int32_t visit_count;
    visit visits[MAX_PASS_WEIGHT];
} fusion;

fusion *fusion_create(void);
void fusion_release(fusion *f);
LW_DEFINE_AUTO(fusion)

// Gives a cut, or else a pass, which is empty if there is nothing left to do.
void fuse(fusion *f, const request *wanted);

// Lets go of all that `fuse` found.
void fusion_clear(fusion *f);

#endif
