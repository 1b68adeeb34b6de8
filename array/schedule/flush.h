// Flushing a log: cut it into segments, find or make the plan of each, and run it.
//
// After a failure, all nodes still stand for the same values.
#ifndef LANEWISE_ARRAY_SCHEDULE_FLUSH_H
#define LANEWISE_ARRAY_SCHEDULE_FLUSH_H

#include "array/schedule/node.h"

typedef struct request {
    int32_t count;
    node *const *nodes;  // Held by the caller. Those of other logs are passed over.
    bool only_these;     // Other writes stay in the log.
    uint32_t thread;     // Unless 0, so does the work of other threads that these do not need.
    bool frees_memory;   // See rule 2 in choose.h,
    bool leaves_no_mark; // and rule 4, for which it does not count.
    bool stores_at_cut;  // What later nodes read is stored.
} request;

// Gives each of the nodes its buffer, and runs this thread's writes on their streams. A write that
// fails, and that they do not need, stays in its log for the next flush to report.
lw_status evaluate_request(const request *wanted);

static inline lw_status evaluate_nodes(int32_t count, node *const *nodes) {
    return evaluate_request(&(request){count, nodes});
}

// Runs the writes of the stream that `device` carries, and what its log has to store.
lw_status flush_stream(lw_device *device);

// The same, but it fails only if it is interrupted.
lw_status try_to_flush(lw_device *device);

// Called before an operation is recorded. It fails only if it is interrupted.
lw_status flush_if_due(work_log *log);

// What evaluate_nodes would launch, as text that the caller frees.
char *explain_nodes(int32_t count, node *const *nodes, bool with_sources);

// A buffer for the elements of a new array. If pending work pins much memory, or there is a lack of
// it, that work runs first.
lw_buffer *allocate_elements(lw_device *device, int64_t bytes);

// Gives true if this thread is soon to release temporaries. A flush for heavy work then waits for
// that, since it would have to store those that read what a write overwrites.
typedef bool flush_postponer(void);
void set_flush_postponer(flush_postponer *postponer);

#endif
