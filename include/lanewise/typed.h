// Reads and writes that say what type the host's elements have, and convert to or from it.
//
// A conversion never lowers the kind (bool, integer, float, complex), and a struct must be the very
// same one: anything else is LW_ERROR_DTYPE. An integer that does not fit is LW_ERROR_OVERFLOW.
// Floats are rounded to the nearest. The host converts, so a device need not have the type.
#ifndef LANEWISE_TYPED_H
#define LANEWISE_TYPED_H

#include <lanewise/array.h>

// lw_array_read and lw_array_write for `count` elements of `dtype`, which must be as many as the
// array has. After a refusal, nothing has been written.
LW_API lw_status lw_array_read_as(lw_array *array, lw_dtype dtype, void *destination,
                                  int64_t count);
LW_API lw_status lw_array_write_as(lw_array *array, lw_dtype dtype, const void *source,
                                   int64_t count);

// Optional sugar, in C, that takes the dtype from a pointer to numbers: `LW_READ(total, &sum, 1)`.
#define LW_READ(array, destination, count)                                                         \
    lw_array_read_as(array, LW_DTYPE_OF(*(destination)), destination, count)
#define LW_WRITE(array, source, count)                                                             \
    lw_array_write_as(array, LW_DTYPE_OF(*(source)), source, count)

// clang-format off
#define LW_DTYPE_OF(number)                                                                        \
    _Generic((number),                                                                             \
        _Bool: LW_BOOL,                                                                            \
        signed char: LW_INT8,                                                                      \
        short: LW_INT16,                                                                           \
        int: LW_INT32,                                                                             \
        long: sizeof(long) == 8 ? LW_INT64 : LW_INT32,                                             \
        long long: LW_INT64,                                                                       \
        unsigned char: LW_UINT8,                                                                   \
        unsigned short: LW_UINT16,                                                                 \
        unsigned: LW_UINT32,                                                                       \
        unsigned long: sizeof(long) == 8 ? LW_UINT64 : LW_UINT32,                                  \
        unsigned long long: LW_UINT64,                                                             \
        float: LW_FLOAT32,                                                                         \
        double: LW_FLOAT64,                                                                        \
        float _Complex: LW_COMPLEX64,                                                              \
        double _Complex: LW_COMPLEX128)
// clang-format on

#endif
