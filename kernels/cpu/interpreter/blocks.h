// What the interpreter does to a block of elements of any type, which it knows by their size.
#ifndef LANEWISE_KERNELS_CPU_INTERPRETER_BLOCKS_H
#define LANEWISE_KERNELS_CPU_INTERPRETER_BLOCKS_H

#include "kernels/cpu/loops/loops.h"
#include "kernels/ir/operator.h"

typedef struct block_shape {
    int64_t height, width;
} block_shape;

// Where the elements of a block lie: the bytes from one row to the next, and within a row.
typedef struct block_view {
    char *first;
    int64_t pitch, step;
} block_view;

static inline block_view dense_view(const void *first, block_shape shape, int64_t size) {
    return (block_view){(char *)first, shape.width * size, size};
}

static inline bool is_dense(block_view seen, block_shape shape, int64_t size) {
    return (shape.width == 1 || seen.step == size) &&
           (shape.height == 1 || seen.pitch == shape.width * size);
}

void copy_block(block_view to, block_view from, block_shape shape, int64_t size);

// Writes the offsets that `counted` has, as integers of `size` bytes.
void count_block(void *to, int64_t first, block_view counted, block_shape shape, int64_t size);

void choose_elements(void *to, const void *const *inputs, int64_t count, int64_t size);

// Leaves 0 or 1 in each bool, at any depth of a struct.
void tidy_bools(char *elements, int64_t count, lw_dtype dtype);

// The elements of an operand that each start a row, and a place in that for each.
typedef struct placed_block {
    block_view starts;
    int64_t row_step, row_length;
    const void *places;
    int64_t place_size;
} placed_block;

void gather_block(void *to, const placed_block *from, block_shape shape, int64_t size);
void scatter_block(const placed_block *to, const void *from, block_shape shape, int64_t size);

// An operator. If it is lifted, `loop` is that of its values.
typedef struct combiner {
    element_loop *loop;
    const lw_operator *op;
    int32_t size;
    int32_t value_size, heads_offset, heads_size; // Zero unless it is lifted.
} combiner;

// False if the operator has no loop.
bool find_combiner(const lw_operator *op, combiner *out);

// `to` may be `earlier` or `later`.
void combine_elements(const combiner *by, void *to, const void *earlier, const void *later,
                      int64_t count);

void combine_atomically(const combiner *by, void *at, const void *element);

void scatter_combining(const placed_block *to, const void *from, block_shape shape,
                       const combiner *by, bool is_atomic);

#endif
