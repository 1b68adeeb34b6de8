// From the launch of a write in place until its node has the result, the graph does not say what is
// in memory. Nothing may look at it then: no signal's handler, and no forked child.
#ifndef LANEWISE_ARRAY_SCHEDULE_OVERWRITING_H
#define LANEWISE_ARRAY_SCHEDULE_OVERWRITING_H

#include <lanewise/device.h>

#include <stdbool.h>

typedef struct overwriting {
    bool were_ignored, holds_forks;
} overwriting;

// To the end of the scope, this thread takes no interrupt, and other threads wait to fork.
#define OVERWRITING(device)                                                                        \
    __attribute__((cleanup(overwriting_end), unused)) overwriting held = overwriting_begin(device)

overwriting overwriting_begin(const lw_device *device);
void overwriting_end(const overwriting *begun);

#endif
