// The types of elements: numbers, and structs made of them.
#ifndef LANEWISE_DTYPE_H
#define LANEWISE_DTYPE_H

#include <lanewise/base.h>

// A dtype is a small integer that needs no release. Equal types have equal numbers.
typedef int32_t lw_dtype;
enum {
    LW_DTYPE_FAILED = -1, // What a failed call returns. As an argument, it acts as NULL does.
    LW_INFER = 0,         // "The usual type", where a call says that it may be left open.
    LW_BOOL = 1,          // One byte: 0 or 1.
    LW_INT8 = 2,
    LW_INT16 = 3,
    LW_INT32 = 4,
    LW_INT64 = 5,
    LW_UINT8 = 6,
    LW_UINT16 = 7,
    LW_UINT32 = 8,
    LW_UINT64 = 9,
    LW_FLOAT16 = 10,  // IEEE 754 binary16.
    LW_BFLOAT16 = 11, // The upper half of a float32.
    LW_FLOAT32 = 12,
    LW_FLOAT64 = 13,
    LW_COMPLEX64 = 14,  // Two float32: the real part, then the imaginary one.
    LW_COMPLEX128 = 15, // Two float64.
};

typedef int32_t lw_kind;
enum {
    LW_KIND_BOOL = 1,
    LW_KIND_SIGNED = 2,
    LW_KIND_UNSIGNED = 3,
    LW_KIND_FLOAT = 4,
    LW_KIND_COMPLEX = 5,
    LW_KIND_STRUCT = 6,
};

typedef struct lw_field {
    const char *name; // Any UTF-8 text but "".
    lw_dtype dtype;   // A number or another struct.
    int32_t length;   // 0 for one element, n for an array of n.
} lw_field;

// Describes a struct, laid out as C lays it out: each field at a multiple of its alignment, the
// size rounded up to the largest. Snippets know the type as `name`, a C identifier. Structs that
// differ only in their own names convert to each other, which evaluates the converted array.
//
// Source reaches a field by its name. Where that is no free identifier, it uses one that is made of
// the name, as lw_dtype_declaration shows: `unit_price`, `long_`, `field_2020`.
//
// An element has at most 1 MiB. Functions and operators take and give elements of up to 1024 bytes;
// wider ones can be viewed by field, copied, selected, sorted by keys and saved.
LW_API lw_dtype lw_dtype_struct(const char *name, int32_t count, const lw_field *fields);

// The number type called `name`: "bool", "int32", "float64" and so on.
LW_API lw_dtype lw_dtype_find(const char *name);

// Facts about a dtype, or NULL or -1 for one that does not exist. Names live as long as the
// process. A number has no fields.
LW_API const char *lw_dtype_name(lw_dtype dtype);
LW_API lw_kind lw_dtype_kind(lw_dtype dtype);
LW_API int64_t lw_dtype_size(lw_dtype dtype);
LW_API int64_t lw_dtype_alignment(lw_dtype dtype);
LW_API int32_t lw_dtype_field_count(lw_dtype dtype);

// Field number `index` of a struct, and its offset in bytes. Either output may be NULL.
LW_API lw_status lw_dtype_field(lw_dtype dtype, int32_t index, lw_field *field, int64_t *offset);

// The caller sets `size` to the struct's own size, here and in lw_integer_info.
typedef struct lw_float_info {
    uint32_t size;
    lw_dtype dtype; // The type that these facts are of: for a complex one, that of its parts.
    int32_t bits;
    int32_t fraction_bits; // Those after the binary point.
    double eps;            // From 1 to the next number.
    double min;            // The lowest finite number.
    double max;
    double smallest_normal;
} lw_float_info;

typedef struct lw_integer_info {
    uint32_t size;
    int32_t bits;
    int64_t min;
    uint64_t max;
} lw_integer_info;

// The limits of a float or complex type, and of an integer type.
LW_API lw_status lw_finfo(lw_dtype dtype, lw_float_info *out);
LW_API lw_status lw_iinfo(lw_dtype dtype, lw_integer_info *out);

// 1 if `dtype` is of this kind, 0 if not, and -1 on failure. The kinds are "bool",
// "signed integer", "unsigned integer", "integral", "real floating", "complex floating", and
// "numeric", which is every number type but bool.
LW_API int32_t lw_isdtype(lw_dtype dtype, const char *kind);

// The dtype in which arrays of these two meet. Of more than two, ask lw_result_type.
LW_API lw_dtype lw_promote_types(lw_dtype a, lw_dtype b);

// 1 if `from` promotes to `to`, or is a struct that converts to it; 0 if not; -1 on failure.
LW_API int32_t lw_can_cast(lw_dtype from, lw_dtype to);

// A struct's declaration, after those of the structs inside it, as text that C, CUDA C++ and
// OpenCL C all take. It does not compile where the size, alignment or an offset would differ from
// the dtype's. Fields of 16-bit floats are structs of `bits`, and complex ones of `real` and
// `imag`. Free the text with lw_string_release.
LW_API char *lw_dtype_declaration(lw_dtype dtype);

#endif
