// What a recording holds: see tape.h.
#ifndef LANEWISE_ARRAY_RECORDING_H
#define LANEWISE_ARRAY_RECORDING_H

#include "array/tape.h"
#include "core/base/hash_table.h"

enum { NO_VARIABLE = -1 };

typedef struct variable {
    lw_array *outer;   // A view of a storage that is neither an argument's nor made by the tape.
    int32_t argument;  // The first that views it, or -1.
    int32_t last_item; // That uses it; INT32_MAX for a result.
    int64_t first_byte, end_byte; // That the tape reaches.
} variable;

// An array, or an input of an operation.
typedef struct taped_view {
    int32_t variable;
    lw_device *device; // Held. NULL for a scalar, and in an operation.
    lw_dtype dtype;
    bool is_scalar, is_weak, has_rows;
    const char *read_only_as;
    reach row;
    int64_t offset;
    int32_t ndim, first_number; // The shape, and then the strides.
} taped_view;

// An operation, or a routine. Its views are the inputs and then the outputs.
typedef struct taped_item {
    operation is; // Holds its device and its callee.
    const char *call;
    int64_t bytes;
    const routine *routine;
    void *settings;
    size_t settings_size;
    int32_t first_view, input_count, output_count;
} taped_item;

typedef enum recording_state { OPEN, ABANDONED, ENDED } recording_state;

struct lw_recording {
    references references;
    _Atomic recording_state state;
    uint64_t number;
    lw_recording *enclosing; // While it is open.
    bool lacks_memory;
    hash_table numbers_of_storages;

    VECTOR(variable) variables;
    VECTOR(taped_item) items;
    VECTOR(taped_view) views; // The arguments first, and the results last.
    VECTOR(int64_t) numbers;
    int32_t argument_count, result_count;
    int32_t most_arrays; // Of one routine.
};

static inline void layout_of_taped(const lw_recording *r, const taped_view *in, layout *out) {
    const int64_t *shape = r->numbers.at + in->first_number;
    out->ndim = in->ndim;
    out->offset = in->offset;
    for (int32_t axis = 0; axis < in->ndim; axis++) {
        out->shape[axis] = shape[axis];
        out->strides[axis] = shape[in->ndim + axis];
    }
}

#endif
