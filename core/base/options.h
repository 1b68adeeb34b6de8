// Reading a caller's option struct, which may be of an older or a newer release.
#ifndef LANEWISE_CORE_BASE_OPTIONS_H
#define LANEWISE_CORE_BASE_OPTIONS_H

#include <lanewise/base.h>

#include <stddef.h>

// Beyond any release's struct, so a larger size was never set.
enum { MAX_OPTIONS_SIZE = 4096 };

// Fills the `size` bytes of `own` from `given`, which is NULL or starts with its uint32_t size.
// Fields that the caller lacks are zero. Fields that this release lacks must be zero.
lw_status options_read(void *own, size_t size, const void *given);

#endif
