// Compiles that nobody waits for. They run on threads of a low priority, the most urgent first,
// and their results also go to the disk cache. An exit stops them.
#ifndef LANEWISE_CORE_MODULE_BACKGROUND_H
#define LANEWISE_CORE_MODULE_BACKGROUND_H

#include "core/module/module.h"

typedef struct background_build background_build;

typedef enum build_outcome {
    BUILD_PENDING,
    BUILD_DONE,
    BUILD_FAILED,
    BUILD_LOST, // This is a forked child, and the parent has kept the work.
} build_outcome;

// False once the device's compiler has proved to be missing or broken.
bool background_is_usable(const connection *device);

// About the time that a compile takes, in nanoseconds. An urgency counts in the same unit.
uint64_t background_build_cost(const connection *device);

// Takes over the text of `source`. NULL on failure.
background_build *background_start(connection *device, text *source, uint64_t urgency);

void background_raise_urgency(background_build *started, uint64_t urgency);
build_outcome background_outcome(const background_build *started);

// For one that is done.
lw_status background_load(const background_build *done, module **out);

// Stops the build if it is pending, and does not wait. Passes over NULL.
void background_release(background_build *unwanted);

// Waits until the device has no pending build, which is soon once all have been released.
void background_finish(const connection *device);

#endif
