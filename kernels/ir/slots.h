// A pass names its memory by numbered slots, which get their buffers only when it runs.
#ifndef LANEWISE_KERNELS_IR_SLOTS_H
#define LANEWISE_KERNELS_IR_SLOTS_H

#include "core/base/vector.h"

// A kernel may rely on where its memory starts, modulo this.
enum { WIDEST_ACCESS = 16 };

typedef struct slot_size {
    int64_t bytes;
    int32_t skew; // The buffer's buffer_start, modulo WIDEST_ACCESS.
} slot_size;

typedef struct slot_list {
    VECTOR(slot_size) all;
    int32_t pool_skew; // That of a new buffer.
} slot_list;

// Adds the slot of a buffer that is to come from the pool.
static inline lw_status add_new_slot(slot_list *slots, int64_t bytes, int32_t *added) {
    *added = slots->all.count;
    return vector_push(&slots->all, (slot_size){bytes, slots->pool_skew});
}

#endif
