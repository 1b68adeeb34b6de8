// What the timeline of LANEWISE_TRACE says of a launch. Notes are wanted only while is_tracing.
#ifndef LANEWISE_CORE_PROGRAM_TRACE_H
#define LANEWISE_CORE_PROGRAM_TRACE_H

#include "core/stream/trace_file.h"

typedef struct launch_note {
    const char *operations; // NULL stands for the kernel's name.
    uint64_t bytes;         // Read and written.
} launch_note;

#endif
