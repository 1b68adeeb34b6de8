// LAPACK's routines on one matrix, from a library that is found at run time.
#ifndef LANEWISE_BACKENDS_HOST_LINALG_LAPACK_H
#define LANEWISE_BACKENDS_HOST_LINALG_LAPACK_H

#include <lanewise/driver.h>

// The workspace of a routine is three arrays, of elements, reals and integers.
typedef struct lapack_room {
    int element_count, real_count, integer_count;
    uint64_t reals_offset, integers_offset;
    uint64_t transposed_offset; // Of the V^H of an SVD.
    uint64_t bytes;             // A multiple of 64.
} lapack_room;

// Loads the library, if this is the first call, and asks it what the routine needs.
lw_status lapack_measure(const lw_driver_routine *routine, lapack_room *out,
                         lw_driver_error *error);

// Runs a routine that has been measured on one item of each operand.
void lapack_run(const lw_driver_routine *routine, char *const *operands, const lapack_room *room,
                char *workspace);

#endif
