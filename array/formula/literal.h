// A formula's values as arrays, made from numbers and nested lists as by NumPy's asarray.
// `role` names the value in a message.
#ifndef LANEWISE_ARRAY_FORMULA_LITERAL_H
#define LANEWISE_ARRAY_FORMULA_LITERAL_H

#include "array/formula/value.h"

typedef struct array_list {
    int32_t count;
    lw_array **items; // Owned, as are those among them that are not NULL.
} array_list;

#define AUTO_ARRAYS(name) __attribute__((cleanup(array_list_free))) array_list name = {0}

// Room for `count` arrays, all NULL.
lw_status new_array_list(int32_t count, array_list *out);
void array_list_free(array_list *in);

// An array on `device`. `dtype` may be LW_INFER.
lw_array *value_as_typed(const formula_value *in, const char *role, lw_device *device,
                         lw_dtype dtype);
lw_array *value_as_array(const formula_value *in, const char *role, lw_device *device);

// The same, but a number becomes a weak scalar.
lw_array *value_as_operand(const formula_value *in, const char *role, lw_device *device);

// As an operand, but an empty list is of integers.
lw_array *value_as_indices(const formula_value *in, const char *role, lw_device *device);

// An array for each entry of a tuple or a list, or for each row of an array.
// `out` must be freed after a failure too.
lw_status value_as_arrays(const formula_value *in, const char *role, lw_device *device,
                          array_list *out);

#endif
