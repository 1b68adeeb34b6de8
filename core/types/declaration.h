// Struct dtypes in source text: their declarations, and checks that the compiler agrees with them.
#ifndef LANEWISE_CORE_TYPES_DECLARATION_H
#define LANEWISE_CORE_TYPES_DECLARATION_H

#include "core/base/text.h"

#include <lanewise/dtype.h>

enum { MAX_STRUCTS = 256 };

// Structs with different names, each after those that it holds. Zeroed, it is empty.
typedef struct struct_list {
    int32_t count;
    lw_dtype dtypes[MAX_STRUCTS];
} struct_list;

// Checks a caller's list, and adds what is new in it.
lw_status struct_list_add(struct_list *list, int32_t count, const lw_dtype *structs);

// The name of a dtype in source that has no prelude: "unsigned short", or a struct's own name.
const char *native_type_name(lw_dtype dtype);

// Declares that name, unless it has been, if `dtype` is a number type that C lacks.
void declare_native_number(lw_dtype dtype, text *out);

// Declares a struct under its c_name, for a portable program, with checks of its layout.
void declare_portable_struct(lw_dtype dtype, text *out);

// Checks the layout of a struct that native source has declared, perhaps with more alignment.
void check_native_struct(lw_dtype dtype, text *out);

#endif
