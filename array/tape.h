// Recording on request. While a thread records, each operation and each call that is more than
// operations goes onto its tape, with a numbered variable in place of each storage.
//
// array/ops/replay plays it back.
#ifndef LANEWISE_ARRAY_TAPE_H
#define LANEWISE_ARRAY_TAPE_H

#include "array/array.h"

// Work that goes onto a tape as a whole. Inputs and outputs may be NULL. Each output is new.
typedef struct routine_call {
    const struct routine *routine;
    lw_device *device;
    const void *settings; // They are copied.
    size_t settings_size;
    int32_t input_count, output_count;
    lw_array *const *inputs;
    lw_array **outputs; // The caller releases them, after a failure too.
} routine_call;

typedef enum routine_kind {
    RUNS_AT_ITS_CALL,
    ONLY_RECORDS, // It only puts operations into the log.
    MAKES_SOURCE, // It gives one new array, and could as well do so earlier.
} routine_kind;

typedef struct routine {
    lw_status (*run)(const routine_call *call);

    // Retains or releases the handles in the settings. May be NULL.
    void (*hold)(const routine_call *call, bool is_held);

    routine_kind kind;
} routine;

extern _Thread_local struct lw_recording *open_recording;

static inline bool is_recording(void) {
    return open_recording;
}

// Tells the latest recording that this thread has open from all others. 0 if there is none.
uint64_t recording_number(void);

// Runs it, and puts it on the tape in place of all that it calls.
lw_status call_routine(const routine_call *call);

// Puts an operation on the tape of a thread that is recording.
void tape_operation(const operation *is, int32_t count, const view *inputs, storage *result);

// Fails while this thread is recording. `deed` is what the present call does.
lw_status refuse_if_recording(const char *deed);

#endif
