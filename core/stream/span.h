// Work on a queue, timed for the trace by an event before it and one after it. A span is written
// once its work has ended. One that cannot be timed is left out, and is never an error.
#ifndef LANEWISE_CORE_STREAM_SPAN_H
#define LANEWISE_CORE_STREAM_SPAN_H

#include "core/stream/queue.h"
#include "core/stream/trace_file.h"

typedef struct span span;

// While there is a trace, the work that `target` is given to the end of the scope is one span. The
// other arguments are the first fields of a trace_event, and are only evaluated then.
#define TRACE_SPAN(target, ...)                                                                    \
    __attribute__((cleanup(span_leave), unused)) span *traced =                                    \
        is_tracing() ? span_begin(target, &(trace_event){__VA_ARGS__}) : NULL

span *span_begin(queue *target, const trace_event *what);
void span_end(span *begun);

static inline void span_leave(span *const *begun) {
    if (*begun) span_end(*begun);
}

// Writes the last spans of a device that is idle, before it closes.
void spans_finish(const connection *device);

#endif
