// The checks of `lanewise check`, and how they come to a verdict.
#ifndef LANEWISE_TOOLS_CHECK_CHECK_H
#define LANEWISE_TOOLS_CHECK_CHECK_H

#include "tools/command.h"

#define UNUSED __attribute__((unused))

typedef enum verdict { PASSED, FAILED, SKIPPED, VERDICT_COUNT } verdict;

// `stream` is the one that `device` carries.
typedef verdict check_function(lw_device *device, lw_stream *stream);

// memory.c
check_function check_transfers, check_copies, check_fills, check_boxes, check_pinned_memory,
    check_shared_memory, check_wrapped_memory, check_out_of_memory;

// streams.c
check_function check_stream_order, check_event_times, check_event_queries, check_threads;

// arrays.c
check_function check_map, check_reduce, check_scan, check_exact_float32, check_exact_float64,
    check_compile_errors;

// raw.c
check_function check_arguments, check_ids, check_barriers, check_atomics32, check_atomics64,
    check_constants;

// native.c
check_function check_native_context, check_native_streams, check_native_memory,
    check_native_programs, check_native_kernels;

// Ends the check with the verdict of `step`, unless that has passed.
#define STEP(step)                                                                                 \
    do {                                                                                           \
        verdict found = (step);                                                                    \
        if (found != PASSED) return found;                                                         \
    } while (0)

// Ends the check if the library's `call` fails: as failed or, for a call that a backend need not
// support, as skipped if it does not.
#define MUST(call) STEP((call) == LW_OK ? PASSED : fail("%s", lw_error_message()))
#define MAY(call) STEP((call) == LW_OK ? PASSED : skip_if_unsupported())

// Lets MUST and MAY take a handle.
static inline lw_status made(const void *handle) {
    return handle ? LW_OK : lw_error_status();
}

// These keep the reason for this thread's verdict, as one line.
__attribute__((format(printf, 1, 2))) verdict fail(const char *format, ...);
__attribute__((format(printf, 1, 2))) verdict skip(const char *format, ...);
verdict skip_if_unsupported(void);
const char *verdict_reason(void);

// These fail at the first difference, with its index in `what`.
verdict expect_numbers(const char *what, const int64_t *expected, const int64_t *seen,
                       int64_t count);
verdict expect_bytes(const char *what, const uint8_t *expected, const uint8_t *seen, uint64_t size);

// The same for all of a buffer, read on `stream`.
verdict expect_buffer(const char *what, const uint8_t *expected, lw_buffer *buffer,
                      lw_stream *stream);

// Skips unless the device's property of this name is other than zero.
verdict require_property(const lw_device *device, const char *name);

#endif
