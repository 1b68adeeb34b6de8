// Recording: an operation captures its inputs as they are now, and goes into the log of its stream.
// Work on another stream that it needs is queued first. The inputs all have one shape.
#ifndef LANEWISE_ARRAY_SCHEDULE_RECORD_H
#define LANEWISE_ARRAY_SCHEDULE_RECORD_H

#include "array/schedule/node.h"

// The node of a new storage, which its log has counted. `call` is what messages about it name.
node *record_operation(const operation *is, int64_t bytes, const layout *domain, int32_t count,
                       const source_view *inputs, const char *call);

// The same for views that have been broadcast, but the storage is not counted.
node *record_on_views(const operation *is, int64_t bytes, int32_t count, const view *inputs,
                      const char *call);

// A write that can still be taken back.
typedef struct trial {
    storage *written;
    node *write;  // Held; NULL if nothing is left to do.
    node *former; // The value that the storage had, and is held; NULL if the write has it as input.
} trial;

// Gives the storage of `inputs[WRITE_DESTINATION]` a newer value. A write to a fixed buffer is made
// before this returns, and the caller has made way for it.
//
// For a write that may have to be taken back, the caller gives `undo`, and passes that to
// end_trials.
lw_status record_write(const operation *is, int32_t count, const view *inputs, trial *undo);

lw_status run_trials(int32_t count, const trial *trials);

// Takes back the writes that have not been made, unless they are to stand.
void end_trials(int32_t count, const trial *trials, bool stand);

#endif
