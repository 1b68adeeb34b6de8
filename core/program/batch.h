// Many launches that are queued together, at much less cost than one by one. Where the device has
// graphs, a batch whose sequence of kernels recurs is replayed as one.
#ifndef LANEWISE_CORE_PROGRAM_BATCH_H
#define LANEWISE_CORE_PROGRAM_BATCH_H

#include "core/program/launch.h"
#include "core/program/trace.h"

// One thread uses a batch at a time.
typedef struct batch batch;

// An empty batch for `stream`, which outlives it. Its memory is that of an earlier one.
batch *batch_create(lw_stream *stream);

// Drops the launches that have not been submitted.
void batch_release(batch *unused);
LW_DEFINE_AUTO(batch)

// Adds a launch whose grid is not empty, and copies its values. The caller has made launch_check
// for such a shape and such arguments, and keeps the kernel, the buffers and the note's text alive
// until the submit. `note` may be NULL. A failure leaves the launches that were added before.
lw_status batch_add(batch *pending, struct kernel *launched, const launch_shape *shape,
                    size_t count, const launch_argument *arguments, const launch_note *note);

// Queues the launches in order, after whatever work on other streams their buffers must wait for,
// and empties the batch. Sets `queued` to the number of those that were queued, also on failure.
lw_status batch_submit(batch *pending, size_t *queued);

#endif
