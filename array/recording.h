// What a recording holds: see tape.h.
#ifndef LANEWISE_ARRAY_RECORDING_H
#define LANEWISE_ARRAY_RECORDING_H

#include "array/schedule/rehearsal.h"
#include "array/tape.h"
#include "core/base/hash.h"
#include "core/base/hash_table.h"

enum { NO_VARIABLE = -1 };

// The `last_item` of an argument or an outer array, and that of a result.
enum { OUTLIVES_TAPE = INT32_MAX - 1, IS_RESULT = INT32_MAX };

typedef struct variable {
    lw_array *outer;   // Keeps a storage that is neither an argument's nor made by the tape.
    int32_t argument;  // The first that views it, or -1.
    int32_t last_item; // That uses it.
    lw_dtype dtype;
    int64_t bytes;
    int64_t first_byte, end_byte; // That the tape reaches.
    int32_t alignment;            // The greatest among its views.

    // Once an argument has a handle of lw_recording_argument, any other that reaches it binds the
    // recording to its storage, which `outer` then keeps.
    bool has_own_handle;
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

enum { KEPT_REHEARSALS = 4 };

// Items that follow each other on one stream, and can run as one plan: see
// array/ops/replay/scenes.c.
typedef struct scene {
    lw_device *device;
    int32_t first_item, end_item;
    VECTOR(int32_t) inputs, outputs; // Variables.
    VECTOR(int32_t) sources;         // The items that make sources.

    claim played_by; // It guards what follows.
    rehearsal *rehearsals[KEPT_REHEARSALS];
    digest casts[KEPT_REHEARSALS];  // Of their placeholders.
    digest missed[KEPT_REHEARSALS]; // Casts that were lately met, and had none.
    int32_t next_rehearsal, next_missed;
} scene;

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
    VECTOR(int32_t) outers; // The variables that are outer arrays on a device.
    VECTOR(scene) scenes;
    int32_t argument_count, result_count;
    int32_t most_arrays; // Of one routine.
};

// All of lw_record_end but the scenes.
lw_status end_tape(lw_recording *r, int32_t count, lw_array *const *results);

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
