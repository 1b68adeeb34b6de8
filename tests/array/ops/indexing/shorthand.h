// Short ways to write the operands of indexing.
#ifndef LANEWISE_TESTS_ARRAY_OPS_INDEXING_SHORTHAND_H
#define LANEWISE_TESTS_ARRAY_OPS_INDEXING_SHORTHAND_H

#include "tests/support/arrays.h"

#define BOOLS(...) VECTOR(LW_BOOL, uint8_t, __VA_ARGS__)
#define SHAPED(array, ...) keep(lw_reshape(array, SHAPE(__VA_ARGS__)))
#define ZEROS(dtype, ...) keep(lw_zeros(device, dtype, SHAPE(__VA_ARGS__)))

#define AT(...) LIST(lw_subscript, __VA_ARGS__)
#define ALL ((lw_subscript){LW_SUBSCRIPT_ALL})
#define NEW_AXIS ((lw_subscript){LW_SUBSCRIPT_NEW_AXIS})
#define ELLIPSIS ((lw_subscript){LW_SUBSCRIPT_ELLIPSIS})
#define INDEX(number) ((lw_subscript){LW_SUBSCRIPT_INTEGER, .index = (number)})
#define SLICE(...) ((lw_subscript){LW_SUBSCRIPT_SLICE, 0, __VA_ARGS__})
#define BY(indices) ((lw_subscript){LW_SUBSCRIPT_ARRAY, .array = (indices)})

#define COMBINING(with) LW_OPTIONS(lw_scatter_options, .flags = LW_SCATTER_COMBINE, .op = (with))

// Whether reading the array fails.
static inline bool is_unreadable(lw_array *array) {
    int64_t bytes = lw_array_size(array) * lw_dtype_size(lw_array_dtype(array));
    return lw_array_read(array, scratch(bytes, 1), (uint64_t)bytes) != LW_OK;
}

// Numbers from 0 up to `limit`, the same on every run.
static inline int32_t *random_indices(int64_t count, int32_t limit) {
    uint32_t *words = random_words(count);
    for (int64_t i = 0; i < count; i++) words[i] = (words[i] >> 8) % (uint32_t)limit;
    return (int32_t *)words;
}

#endif
