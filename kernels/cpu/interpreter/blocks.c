#include "kernels/cpu/interpreter/blocks.h"

#include "core/types/dtype.h"
#include "kernels/cpu/interpreter/word_loops.h"
#include "kernels/ir/truths.h"

#include <stdlib.h>
#include <string.h>

#define INLINED static inline __attribute__((always_inline))

// Calls an inlined function, whose last parameter is the size, with that as a constant.
#define BY_SIZE(size, function, ...)                                                               \
    switch (size) {                                                                                \
    case 1: function(__VA_ARGS__, 1); break;                                                       \
    case 2: function(__VA_ARGS__, 2); break;                                                       \
    case 4: function(__VA_ARGS__, 4); break;                                                       \
    case 8: function(__VA_ARGS__, 8); break;                                                       \
    case 16: function(__VA_ARGS__, 16); break;                                                     \
    default: function(__VA_ARGS__, (size_t)(size)); break;                                         \
    }

// Copies

// The number of a size among those of word_loops, or -1.
static int word_number(size_t size) {
    return (size & (size - 1)) == 0 && size < 1 << WORD_SIZES ? __builtin_ctzll(size) : -1;
}

static const word_loops *best_word_loops(void) {
    static const word_loops *const by_level[] = AT_EACH_LEVEL(&word_loops);
    return by_level[usable_vector_level()];
}

INLINED void copy_rows(block_view to, block_view from, block_shape shape, size_t size) {
    bool is_even = to.step == (int64_t)size && shape.width > 1;

    for (int64_t h = 0; h < shape.height; h++, to.first += to.pitch, from.first += from.pitch) {
        if (is_even && from.step == to.step) {
            memmove(to.first, from.first, (size_t)shape.width * size);
        } else if (is_even && from.step == 0 && word_number(size) >= 0) {
            best_word_loops()->fill[word_number(size)](shape.width, to.first,
                                                       (const void *[]){from.first});
        } else {
            for (int64_t i = 0; i < shape.width; i++)
                memmove(to.first + i * to.step, from.first + i * from.step, size);
        }
    }
}

// The inner loop follows the memory, unless that would make it very short.
static bool is_better_turned(block_view to, block_view from, block_shape shape) {
    enum { SHORT_LOOP = 8 };
    if (shape.height < SHORT_LOOP) return false;

    return shape.width < SHORT_LOOP || (from.pitch != 0 && llabs(to.step) + llabs(from.step) >
                                                               llabs(to.pitch) + llabs(from.pitch));
}

void copy_block(block_view to, block_view from, block_shape shape, int64_t size) {
    if (to.pitch == to.step * shape.width && from.pitch == from.step * shape.width) {
        shape = (block_shape){1, shape.height * shape.width};
    } else if (is_better_turned(to, from, shape)) {
        to = (block_view){to.first, to.step, to.pitch};
        from = (block_view){from.first, from.step, from.pitch};
        shape = (block_shape){shape.width, shape.height};
    }
    BY_SIZE(size, copy_rows, to, from, shape)
}

// Values

// The host is little-endian, so a narrower integer is the start of a wider one.
INLINED void count_rows(char *to, int64_t first, block_view counted, block_shape shape,
                        size_t size) {
    for (int64_t h = 0; h < shape.height; h++, first += counted.pitch) {
        for (int64_t i = 0, index = first; i < shape.width; i++, index += counted.step, to += size)
            memcpy(to, &index, size < sizeof index ? size : sizeof index);
    }
}

void count_block(void *to, int64_t first, block_view counted, block_shape shape, int64_t size) {
    BY_SIZE(size, count_rows, to, first, counted, shape)
}

void choose_elements(void *to, const void *const *inputs, int64_t count, int64_t size) {
    if (word_number((size_t)size) >= 0) {
        best_word_loops()->choose[word_number((size_t)size)](count, to, inputs);
        return;
    }

    const uint8_t *conditions = inputs[0];
    for (int64_t i = 0, at = 0; i < count; i++, at += size)
        memcpy((char *)to + at, (const char *)inputs[conditions[i] ? 1 : 2] + at, (size_t)size);
}

void tidy_bools(char *elements, int64_t count, lw_dtype dtype) {
    const dtype_info *type = dtype_of(dtype);
    for (int64_t i = 0; dtype == LW_BOOL && i < count; i++) elements[i] = (char)(elements[i] != 0);

    for (int32_t k = 0; k < type->field_count; k++) {
        const lw_field *field = &type->fields[k];
        for (int64_t i = 0; i < count && holds_bool(field->dtype); i++)
            tidy_bools(elements + i * type->size + type->offsets[k],
                       field->length ? field->length : 1, field->dtype);
    }
}

// Places

// The address of element `i` of row `h`, or NULL if its place is out of reach.
INLINED char *place_at(const placed_block *in, block_shape shape, int64_t h, int64_t i) {
    int64_t number = h * shape.width + i;
    int64_t place = in->place_size == 4 ? ((const int32_t *)in->places)[number]
                                        : ((const int64_t *)in->places)[number];
    if ((uint64_t)place >= (uint64_t)in->row_length) return NULL;

    return in->starts.first + h * in->starts.pitch + i * in->starts.step + place * in->row_step;
}

#define EACH_PLACE(at, in, shape)                                                                  \
    for (int64_t h = 0; h < (shape).height; h++)                                                   \
        for (int64_t i = 0; i < (shape).width && ((at) = place_at(&(in), shape, h, i), true); i++)

INLINED void gather_rows(char *to, placed_block from, block_shape shape, size_t size) {
    static const char zeros[MAX_VALUE_SIZE];
    const char *at;
    EACH_PLACE (at, from, shape) {
        memmove(to, at ? at : zeros, size);
        to += size;
    }
}

void gather_block(void *to, const placed_block *from, block_shape shape, int64_t size) {
    BY_SIZE(size, gather_rows, to, *from, shape)
}

// The elements may be aligned to less than their size.
typedef uint16_t loose16 __attribute__((aligned(1), may_alias));
typedef uint32_t loose32 __attribute__((aligned(1), may_alias));
typedef uint64_t loose64 __attribute__((aligned(1), may_alias));

// Threads may race for a place. An element of several numbers races only with its equals.
INLINED void store_racing(char *to, const char *from, size_t size) {
    if (size == 8 && (uintptr_t)to % 8 == 0) {
        __atomic_store_n((uint64_t *)to, *(const loose64 *)from, __ATOMIC_RELAXED);
    } else if (size == 4 && (uintptr_t)to % 4 == 0) {
        __atomic_store_n((uint32_t *)to, *(const loose32 *)from, __ATOMIC_RELAXED);
    } else if (size == 2 && (uintptr_t)to % 2 == 0) {
        __atomic_store_n((uint16_t *)to, *(const loose16 *)from, __ATOMIC_RELAXED);
    } else {
        for (size_t k = 0; k < size; k++) __atomic_store_n(to + k, from[k], __ATOMIC_RELAXED);
    }
}

// An element that has no place goes to a spare one, which saves a branch.
INLINED void scatter_rows(placed_block to, const char *from, block_shape shape, size_t size) {
    _Alignas(8) char spare[MAX_VALUE_SIZE], *at;
    EACH_PLACE (at, to, shape) {
        store_racing(at ? at : spare, from, size);
        from += size;
    }
}

void scatter_block(const placed_block *to, const void *from, block_shape shape, int64_t size) {
    BY_SIZE(size, scatter_rows, *to, from, shape)
}

// Operators

bool find_combiner(const lw_operator *op, combiner *out) {
    const dtype_info *type = dtype_of(op->dtype);
    const lw_function *lifted = op->combine->lifted;
    lw_dtype combined = lifted ? type->fields[0].dtype : op->dtype;

    *out = (combiner){find_loop(lifted ? lifted : op->combine, combined, combined), op, type->size};
    if (lifted) {
        out->value_size = dtype_of(combined)->size;
        out->heads_offset = type->offsets[1];
        out->heads_size = dtype_of(type->fields[1].dtype)->size;
    }
    return out->loop;
}

static uint64_t heads_of(const combiner *by, const char *pair) {
    const char *heads = pair + by->heads_offset;
    return by->heads_size == 4 ? *(const uint32_t *)heads : *(const uint64_t *)heads;
}

// See operator_lift.
static void combine_pair(const combiner *by, char *to, const char *earlier, const char *later) {
    uint64_t new_heads = heads_of(by, later), heads = heads_of(by, earlier) + new_heads;
    if (new_heads == 0)
        by->loop(1, to, (const void *[]){earlier, later});
    else if (to != later)
        memcpy(to, later, (size_t)by->value_size);

    if (by->heads_size == 4)
        *(uint32_t *)(to + by->heads_offset) = (uint32_t)heads;
    else
        *(uint64_t *)(to + by->heads_offset) = heads;
}

void combine_elements(const combiner *by, void *to, const void *earlier, const void *later,
                      int64_t count) {
    if (by->heads_size == 0) {
        by->loop(count, to, (const void *[]){earlier, later});
        return;
    }

    for (int64_t at = 0; at < count * by->size; at += by->size)
        combine_pair(by, (char *)to + at, (const char *)earlier + at, (const char *)later + at);
}

#define SWAP_IN(T)                                                                                 \
    for (T seen = __atomic_load_n((T *)at, __ATOMIC_RELAXED), next;                                \
         by->loop(1, &next, (const void *[]){&seen, element}),                                     \
           !__atomic_compare_exchange_n((T *)at, &seen, next, true, __ATOMIC_RELAXED,              \
                                        __ATOMIC_RELAXED);)

// Only elements of 4 and 8 bytes are scattered with an operator, and never with a lifted one.
void combine_atomically(const combiner *by, void *at, const void *element) {
    if (by->size == 4)
        SWAP_IN(uint32_t) continue;
    else
        SWAP_IN(uint64_t) continue;
}

void scatter_combining(const placed_block *to, const void *from, block_shape shape,
                       const combiner *by, bool is_atomic) {
    const char *element = from;
    char *at;
    EACH_PLACE (at, *to, shape) {
        if (at && is_atomic)
            combine_atomically(by, at, element);
        else if (at)
            combine_elements(by, at, at, element, 1);
        element += by->size;
    }
}
