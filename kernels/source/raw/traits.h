// What each function of a raw program needs, itself or through the functions and macros it uses.
#ifndef LANEWISE_KERNELS_SOURCE_RAW_TRAITS_H
#define LANEWISE_KERNELS_SOURCE_RAW_TRAITS_H

#include "kernels/source/snippet/outline.h"

typedef uint8_t traits;
enum {
    USES_BARRIER = 1,
    USES_CONTEXT = 2, // Ids, barriers or constant memory, for which a helper has hidden parameters.
    USES_CELLS = 4,   // A collective, which exchanges values through local memory.
};

// The traits of each name that the outline defines, which the caller frees.
traits *traits_find(const outline *in);

// The traits of what is built in as `word`, or what the program defines so.
traits traits_of(const outline *in, const traits *found, const token *word);

#endif
