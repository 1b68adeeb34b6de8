// A rehearsal is the plan for some operations that were recorded on placeholders for their inputs.
// It can then be performed on real inputs any number of times, without a node for each operation.
#ifndef LANEWISE_ARRAY_SCHEDULE_REHEARSAL_H
#define LANEWISE_ARRAY_SCHEDULE_REHEARSAL_H

#include "array/schedule/node.h"
#include "array/schedule/overwriting.h"

typedef struct rehearsal rehearsal;

// All that a plan and its results' bits may depend on in an input. It has no padding.
typedef struct placeholder {
    int64_t bytes, source_bytes;
    lw_dtype dtype;
    int32_t weight, widest;
    uint8_t skew;
    bool is_settled, has_several_sources, has_plain_bools;
    int64_t has_faults;
} placeholder;

// For a stored node. False if no placeholder can play it.
bool describe_placeholder(node *real, placeholder *out);

// For a new buffer from the pool.
placeholder plain_placeholder(const lw_device *device, lw_dtype dtype, int64_t bytes);

// Between these two, nothing that is recorded on the stream runs. Placeholders have no memory, so
// neither a signal's handler nor a forked child may find their work in the log.
lw_status begin_rehearsing(lw_device *device, overwriting *out);
void end_rehearsing(lw_device *device, const overwriting *begun);

// The node of a new storage, which stands for input `number`.
node *placeholder_node(lw_device *device, const placeholder *played, int32_t number);

// An output has its facts, but not the strides that would say how it is reordered.
static inline bool can_be_performed(const node *output) {
    return !output->facts.is_reordered;
}

// Describes the work behind `outputs`, some of which may still be placeholders, and then makes its
// plan. The caller keeps the functions and operators of that work alive.
rehearsal *rehearsal_create(lw_device *device, int32_t input_count, const placeholder *inputs,
                            int32_t output_count, node *const *outputs);
lw_status rehearsal_build(rehearsal *r);

void rehearsal_release(rehearsal *unused);
LW_DEFINE_AUTO(rehearsal)

// Whether it writes to the buffer of an input, which must then be the caller's alone.
bool overwrites_input(const rehearsal *r, int32_t number);

// Gives each output as the node of a new storage, or NULL for one that is still an input. One
// thread at a time performs a rehearsal. After a failure, some of its writes may have been made.
lw_status perform(rehearsal *r, node *const *inputs, node **outputs);

#endif
