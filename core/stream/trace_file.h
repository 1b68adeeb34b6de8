// The file that LANEWISE_TRACE names: a JSON array of Chrome's trace events, one to a line, which
// docs/tracing.md describes. Any thread may write to it. A failed write only loses its event.
#ifndef LANEWISE_CORE_STREAM_TRACE_FILE_H
#define LANEWISE_CORE_STREAM_TRACE_FILE_H

#include <lanewise/base.h>

#include <stdbool.h>

typedef enum trace_side { TRACE_HOST = 1, TRACE_DEVICES } trace_side;

typedef struct trace_event {
    const char *category;
    const char *name;
    uint64_t program; // The number of a module, or zero.
    uint64_t bytes;   // Zero if they are not known.

    trace_side side;
    int32_t track;           // A thread of the host, or a stream.
    int64_t start, duration; // In nanoseconds.
} trace_event;

// Creates the file, if one is asked for, before the first device opens.
lw_status trace_open(void);

// False again in a forked child.
bool is_tracing(void);

// The nanoseconds since the file was created.
int64_t trace_now(void);

void trace_write(const trace_event *event);

// The number for a new track of TRACE_DEVICES.
int32_t trace_add_track(const char *device_name);

#endif
