// Counts what the library and its plugins allocate on the host, and fails allocations on demand.
//
// The linker sends their calls of malloc and its kin here (see meson.build). So the allocations of
// the C library and of the vendors are left alone, and sanitizers work as they do elsewhere.
#ifndef LANEWISE_TESTS_FAULTS_HEAP_HEAP_H
#define LANEWISE_TESTS_FAULTS_HEAP_HEAP_H

#include "tests/faults/heap/countdown.h"

#include <stddef.h>

extern countdown heap_countdown;

// What has been allocated and not freed. Only differences mean anything.
typedef struct heap_use {
    int64_t blocks;
    int64_t bytes;
} heap_use;

heap_use heap_in_use(void);

// A copy that is neither counted nor ever refused, and that is never freed.
void *heap_keep_copy(const void *bytes, size_t size);

#endif
