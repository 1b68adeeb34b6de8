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
//   5. Any other reduce of a few elements, each of whose results is taken once, is unrolled.
//   6. What is read at computed places is cut. So is a check of which the view takes only a part,
//      since a bad index in the rest must be reported too.
#ifndef LANEWISE_ARRAY_SCHEDULE_FUSE_H
#define LANEWISE_ARRAY_SCHEDULE_FUSE_H

#include "array/schedule/node.h"

typedef struct target {
    node *source;
    const view *destination; // Where its elements go; NULL for a buffer of its own.
    node *places;            // For a destination that has rows. It has the shape of the source.
    lw_operator *op;         // What combines the elements into such a destination, or NULL.
    bool is_done;
} target;

// The first is the root of a pass. The others are its companions, which join if they fit in.
typedef struct request {
    int32_t count;
    target *targets;
    bool leaves_no_mark;
} request;

// Whether a target from `first` on has yet to write to memory that a later one writes.
bool must_wait(const target *first, const target *wanted);

// A node whose elements a pass writes.
typedef struct output {
    node *node;
    int32_t operand; // Still without a buffer, unless the node is a destination.
    target *written; // What has that destination, or NULL.
    faults faults;   // Those of its new elements, while the pass is being launched.
} output;

// A stored node that a pass reads.
typedef struct loaded_node {
    node *node; // Pinned.
    value elements;
} loaded_node;

// A view that the walk has met, and its value.
typedef struct visit {
    const node *node;
    lw_dtype dtype;
    value result;
    layout seen;
} visit;

// The layouts of one step down the walk. They would take too much of a small stack.
typedef struct walk_level {
    layout elements; // Of the node.
    layout seen;     // Of the input at hand.
} walk_level;

typedef struct fusion {
    uint64_t serial; // Of the evaluation.
    bool explains;
    bool leaves_no_mark; // It changes nothing in how later evaluations treat other nodes.
    pass *pass;

    // What `fuse` found. These nodes are retained.
    node *cut;
    node *first_fold; // The one to cut if the rows prove too long.
    int32_t output_count, loaded_count;
    output outputs[MAX_PASS_WEIGHT];
    loaded_node loaded[MAX_PASS_WEIGHT];

    const node *root;
    int32_t used_weight; // Of all that has been visited.
    int32_t weight;      // The most that this can come to with the target at hand.
    int32_t root_ndim;
    bool scatters;      // So no reduce may add axes, along which the scatter would be repeated.
    bool rows_are_last; // The axes that a reduce added to the pass were the last of its input.
    int32_t depth;
    walk_level levels[1 + MAX_PASS_WEIGHT]; // By depth, from 1 on.
    int32_t visit_count;
    visit visits[MAX_PASS_WEIGHT];
    const char *checking_calls[MAX_INSTRUCTIONS]; // Of each instruction that is a check.
} fusion;

fusion *fusion_create(void);
void fusion_release(fusion *f);
LW_DEFINE_AUTO(fusion)

// Gives a cut, or else a pass, which is empty if there is nothing left to do.
void fuse(fusion *f, const request *wanted);

// Lets go of all that `fuse` found.
void fusion_clear(fusion *f);

#endif
