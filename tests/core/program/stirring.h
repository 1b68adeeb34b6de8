// Chains of launches whose result shows any that ran out of order, or with an old argument.
#ifndef LANEWISE_TESTS_CORE_PROGRAM_STIRRING_H
#define LANEWISE_TESTS_CORE_PROGRAM_STIRRING_H

#include "core/program/batch.h"
#include "tests/core/fixtures.h"

// Group i of `count` sets to[i] from two elements of `from` that other groups have written.
#define STIR_SOURCE(factor)                                                                        \
    "#define PARAMETERS(P, C) P(0, LW_GLOBAL uint32_t *, to) C() "                                 \
    "P(1, LW_GLOBAL uint32_t *, from) C() P(2, uint32_t, count) C() P(3, uint32_t, added)\n"       \
    "LW_KERNEL(stir, 1, PARAMETERS) {\n"                                                           \
    "    uint32_t i = lw_group_id();\n"                                                            \
    "    to[i] = " #factor " * from[count - 1 - i] + from[i / 2] + added;\n"                       \
    "}\n"

// These assert nothing, so that any thread may call them.
static inline lw_status add_stir(batch *pending, kernel *stir, lw_buffer *to, lw_buffer *from,
                                 uint32_t count, uint32_t added) {
    const launch_argument arguments[] = {
        {.buffer = to, .written = true},
        {.buffer = from},
        {&count, sizeof count},
        {&added, sizeof added},
    };
    return batch_add(pending, stir, &(launch_shape){{count, 1, 1}, {1, 1, 1}}, COUNT_OF(arguments),
                     arguments, NULL);
}

static inline bool submits_all(batch *pending, size_t count) {
    size_t queued = 0;
    return batch_submit(pending, &queued) == LW_OK && queued == count;
}

#endif
