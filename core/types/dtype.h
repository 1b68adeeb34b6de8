// The table of dtypes: the numbers, and the structs interned so far.
#ifndef LANEWISE_CORE_TYPES_DTYPE_H
#define LANEWISE_CORE_TYPES_DTYPE_H

#include <lanewise/dtype.h>

#include <stdbool.h>

enum { MAX_ELEMENT_SIZE = 1 << 20, MAX_FIELDS = 1 << 16, MAX_STRUCT_DEPTH = 256 };
enum { FIRST_STRUCT_DTYPE = 64, MAX_STRUCT_DTYPES = 16000 };

// The largest element that a kernel holds as a value. Larger ones are called wide: see
// array/primitives/wide.h.
enum { MAX_VALUE_SIZE = 1024 };

// The number types are those from LW_BOOL up to this.
enum { END_OF_NUMBERS = LW_COMPLEX128 + 1 };

typedef struct dtype_info {
    const char *name;
    // The type in generated source: "int32_t", and "uint8_t" for bool. A struct's is its name and
    // a hash of its description, so it is the same in every process and unique to the type.
    const char *c_name;
    lw_kind kind;
    int32_t size;
    int32_t alignment;
    int32_t fraction_bits; // Of a float: those after the binary point.
    bool has_float64;      // It is float64, or holds one at any depth.
    int32_t field_count;
    const lw_field *fields;
    const int32_t *offsets;
    const char *const *members; // What source calls each field: its name, or an identifier like it.
    int32_t depth;              // Of the structs within structs, with this one. Zero for a number.
} dtype_info;

// Fails unless `dtype` exists. LW_INFER does not.
lw_status dtype_check(lw_dtype dtype);

extern const dtype_info number_dtypes[END_OF_NUMBERS];
const dtype_info *struct_dtype_of(lw_dtype dtype);

// The row of a dtype that exists. Takes no lock; the row lives as long as the process.
static inline const dtype_info *dtype_of(lw_dtype dtype) {
    return dtype < FIRST_STRUCT_DTYPE ? &number_dtypes[dtype] : struct_dtype_of(dtype);
}

static inline bool is_integer(lw_dtype dtype) {
    return dtype_of(dtype)->kind == LW_KIND_SIGNED || dtype_of(dtype)->kind == LW_KIND_UNSIGNED;
}

static inline bool is_short_float(lw_dtype dtype) {
    return dtype == LW_FLOAT16 || dtype == LW_BFLOAT16;
}

static inline bool is_complex(lw_dtype dtype) {
    return dtype == LW_COMPLEX64 || dtype == LW_COMPLEX128;
}

static inline bool is_wide_element(lw_dtype dtype) {
    return dtype >= FIRST_STRUCT_DTYPE && struct_dtype_of(dtype)->size > MAX_VALUE_SIZE;
}

// Fails for a dtype that is too wide to compute with.
lw_status check_not_wide(lw_dtype dtype);

// What a number is computed and accumulated in: float32 for the 16-bit floats, and else itself.
static inline lw_dtype computed_dtype(lw_dtype dtype) {
    return is_short_float(dtype) ? LW_FLOAT32 : dtype;
}

// The type of each part of a complex number. Any other type is its own.
static inline lw_dtype part_dtype(lw_dtype dtype) {
    return dtype == LW_COMPLEX64 ? LW_FLOAT32 : dtype == LW_COMPLEX128 ? LW_FLOAT64 : dtype;
}

// Of the largest power of two in a float type. That of the smallest normal one is 1 minus this.
static inline int highest_exponent(const dtype_info *type) {
    return (1 << (8 * type->size - type->fraction_bits - 2)) - 1;
}

// The number type called `name`, or LW_INFER. Records no failure.
lw_dtype dtype_number_called(const char *name);

// The struct dtype whose c_name is that of `row`. If there is none yet, `row` becomes it, and must
// then live as long as the process.
lw_dtype dtype_intern(const dtype_info *row);

#endif
