// Arrays that grow. A zeroed one is empty, and `free(vector.at)` ends it.
#ifndef LANEWISE_CORE_BASE_VECTOR_H
#define LANEWISE_CORE_BASE_VECTOR_H

#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>

#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        __typeof__(type) *at;                                                                      \
        int32_t count, capacity;                                                                   \
    }

// Makes room for `more` elements beyond the present ones, which may move.
#define vector_reserve(vector, more)                                                               \
    ((int64_t)(vector)->count + (more) <= (vector)->capacity                                       \
         ? LW_OK                                                                                   \
         : vector_grow((void *)&(vector)->at, &(vector)->capacity,                                 \
                       (int64_t)(vector)->count + (more), sizeof(__typeof__(*(vector)->at))))

// Appends an element, or fails for a lack of memory.
#define vector_push(vector, ...)                                                                   \
    (vector_reserve(vector, 1) == LW_OK ? ((vector)->at[(vector)->count++] = (__VA_ARGS__), LW_OK) \
                                        : LW_ERROR_MEMORY)

// Loops over the elements, with `each` pointing at one after the other.
#define VECTOR_EACH(each, vector)                                                                  \
    for (__auto_type each = (vector)->at; (each) && (each) < (vector)->at + (vector)->count;       \
         (each)++)

static inline lw_status vector_grow(void *place_of_pointer, int32_t *capacity, int64_t least,
                                    size_t size) {
    int64_t wanted = least + least / 2 + 8;

    void *elements;
    memcpy((void *)&elements, place_of_pointer, sizeof elements);
    elements = wanted <= INT32_MAX ? realloc(elements, (size_t)wanted * size) : NULL;
    if (!elements) {
        fail_host_memory((size_t)wanted * size);
        return LW_ERROR_MEMORY;
    }

    memcpy(place_of_pointer, (void *)&elements, sizeof elements);
    *capacity = (int32_t)wanted;
    return LW_OK;
}

#endif
