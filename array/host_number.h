// The value of a 0-d array, for calls whose shape or plan depends on it.
#ifndef LANEWISE_ARRAY_HOST_NUMBER_H
#define LANEWISE_ARRAY_HOST_NUMBER_H

#include "array/array.h"

// Holds every int64 and uint64, and their differences.
__extension__ typedef __int128 exact_integer;

typedef struct host_number {
    bool is_whole; // A bool or an integer, which `whole` then holds exactly.
    bool is_complex;
    exact_integer whole;
    double real, imag;
} host_number;

// The element at `element`, which is of a number type.
host_number number_at(const char *element, lw_dtype dtype);

// Fails unless x is 0-d and of a number type. Waits if it is on a device. `role` names it in the
// message.
lw_status read_number(lw_array *x, const char *role, host_number *out);

#endif
