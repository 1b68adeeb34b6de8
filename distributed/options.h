// Reading the option structs of a program that was built against another release.
#ifndef LANEWISE_DISTRIBUTED_OPTIONS_H
#define LANEWISE_DISTRIBUTED_OPTIONS_H

#include <lanewise/base.h>

#include <stddef.h>

// Fills the `size` bytes at `out`, of which the fields that `given` lacks are zero. `given` may be
// NULL, and may be longer if the rest of it is zero.
lw_status options_copy(const void *given, void *out, size_t size);

#endif
