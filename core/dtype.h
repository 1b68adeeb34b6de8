// The table of dtypes: the numbers, and the structs interned so far.
#ifndef LANEWISE_CORE_DTYPE_H
#define LANEWISE_CORE_DTYPE_H

#include <lanewise/dtype.h>

#include <stdbool.h>

enum { MAX_ITEM_SIZE = 1024, FIRST_STRUCT_DTYPE = 64, MAX_STRUCT_DTYPES = 16000 };

typedef struct dtype_info {
    const char *name;
    // The type in generated source: "int32_t", and "uint8_t" for bool. A struct's is its name and
    // a hash of its description, so it is the same in every process and unique to the type.
    const char *c_name;
    lw_kind kind;
    int32_t size;
    int32_t alignment;
    bool has_float64; // It is float64, or holds one at any depth.
    int32_t field_count;
    const lw_field *fields;
    const int32_t *offsets;
} dtype_info;

// Fails unless `dtype` exists. LW_INFER does not.
lw_status dtype_check(lw_dtype dtype);

// The row of a dtype that exists. Takes no lock; the row lives as long as the process.
const dtype_info *dtype_of(lw_dtype dtype);

// What a number is computed and accumulated in: float32 for the 16-bit floats, and else itself.
static inline lw_dtype computed_dtype(lw_dtype dtype) {
    return dtype == LW_FLOAT16 || dtype == LW_BFLOAT16 ? LW_FLOAT32 : dtype;
}

// The number type called `name`, or LW_INFER. Records no failure.
lw_dtype dtype_number_called(const char *name);

// The struct dtype whose c_name is that of `row`. If there is none yet, `row` becomes it, and must
// then live as long as the process.
lw_dtype dtype_intern(const dtype_info *row);

#endif
