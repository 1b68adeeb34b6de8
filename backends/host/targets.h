// The kinds of processor that saved kernels are built for: the levels of an architecture, and the
// very kind that this one is.
#ifndef LANEWISE_BACKENDS_HOST_TARGETS_H
#define LANEWISE_BACKENDS_HOST_TARGETS_H

#include "backends/host/processor.h"

#include <stdbool.h>

// Fills both lists of `out`, which are empty. `wanted` is as for the slot device_targets.
lw_status targets_list(const processor *own, const char *wanted, lw_driver_targets *out,
                       lw_driver_error *error);

// Whether -march takes `target`, which may be NULL. Otherwise it stands for this processor.
bool is_level(const char *target);

#endif
