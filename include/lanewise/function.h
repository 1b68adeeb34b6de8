// Functions of elements, the user's own and the built-in ones, and mapping them over arrays.
#ifndef LANEWISE_FUNCTION_H
#define LANEWISE_FUNCTION_H

#include <lanewise/array.h>

enum { LW_MAX_ARITY = 16 };

// A function belongs to no device.
typedef struct lw_function lw_function;

LW_API lw_function *lw_function_retain(lw_function *function);
LW_API void lw_function_release(lw_function *function);
LW_DEFINE_AUTO(lw_function)

// The function `name` that `source` defines, in the snippet language (docs/snippets.md):
//
//     lw_function_create("gate", "float gate(float x) { return x > 0.5f ? x : 0; }", 0, NULL)
//
// Its dtypes are read from its signature. `structs` lists the struct dtypes that the source names.
// All else that the source defines is private to it. It is compiled when an array needs it.
LW_API lw_function *lw_function_create(const char *name, const char *source, int32_t struct_count,
                                       const lw_dtype *structs);

// The built-in function `name`: one of elementwise.h that takes only arrays, without its "lw_".
LW_API lw_function *lw_function_find(const char *name);

// The built-in functions, for a binding to list. The names live as long as the process.
LW_API int32_t lw_builtin_count(void);
LW_API const char *lw_builtin_name(int32_t index);

// The number of arguments that `function` takes.
LW_API int32_t lw_function_arity(const lw_function *function);

// The dtype that a user's function returns; LW_INFER for a built-in one, which has no one type.
LW_API lw_dtype lw_function_dtype(const lw_function *function);

// Applies `function` element by element to `arguments`, which are broadcast together. A user's
// function has them converted to its parameters' types, which must not lower their kind. An
// argument for a parameter `lw_items(T) name` is not broadcast: the function may read all of it.
LW_API lw_array *lw_map(lw_function *function, int32_t count, lw_array *const *arguments);

// NumPy's `destination += other`, for any function of two arguments. It is lw_map and then
// lw_assign, but no other thread's write to the destination comes between them.
LW_API lw_status lw_update(lw_function *function, lw_array *destination, lw_array *other);

// An array of structs, from an array for each field. These are converted as lw_map's arguments are,
// and broadcast together. The struct has at most LW_MAX_ARITY fields, none of them an array.
LW_API lw_array *lw_zip(lw_dtype dtype, int32_t count, lw_array *const *fields);

#endif
