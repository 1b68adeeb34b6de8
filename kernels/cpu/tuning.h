// The numbers that make passes fast on a CPU. Only the first two change what is computed: the
// grouping of a float fold.
#ifndef LANEWISE_KERNELS_CPU_TUNING_H
#define LANEWISE_KERNELS_CPU_TUNING_H

#include <lanewise/base.h>

typedef struct cpu_tuning {
    uint64_t segment;        // The elements that a fold takes in at once, a power of two.
    uint64_t chunk_segments; // Those that one thread reduces before its total goes to memory.

    uint64_t group_work;     // A thread is woken for no less, in operations on one vector.
    uint64_t large_elements; // From so many on, a pass has a kernel of its own.
    uint64_t cached_bytes;   // A result of this size or more is written past the caches.
    uint64_t uploads; // Pass sizes and scalars through memory even if a launch could take them.
} cpu_tuning;

// With the overrides of LANEWISE_CPU_TUNING.
lw_status cpu_tuning_read(cpu_tuning *out);

#endif
