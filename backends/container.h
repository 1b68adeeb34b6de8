// The limits that this process's control groups set, as a container's runtime does. Each is the
// tightest over the process's own group and its ancestors, in cgroup v2 and v1.
#ifndef LANEWISE_BACKENDS_CONTAINER_H
#define LANEWISE_BACKENDS_CONTAINER_H

#include <stdint.h>

// Each gives `of_machine`, or less if a group allows less.

uint64_t container_memory_bytes(uint64_t of_machine);

// What is left of that memory now. Cached files that the system would drop count as free.
uint64_t container_available_bytes(uint64_t of_machine);

// The quota of processor time, rounded up to whole processors.
uint64_t container_processors(uint64_t of_machine);

#endif
