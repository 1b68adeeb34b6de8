// The source for what the instructions of a pass compute, whatever the loops around them.
#ifndef LANEWISE_KERNELS_MATH_DECLARATIONS_H
#define LANEWISE_KERNELS_MATH_DECLARATIONS_H

#include "core/base/text.h"
#include "kernels/ir/pass.h"

// The types and functions that the instructions use.
void generate_declarations(const pass *p, text *out);

// The name of the function that `function` is for elements of `dtype`.
void generate_function_name(const lw_function *function, lw_dtype dtype, text *out);

// Adds the expression for input `k` of instruction `i`.
typedef void input_writer(const void *context, int32_t i, int k, text *out);

// The expression for a call, a zip or a field.
void generate_operation(const pass *p, int32_t i, input_writer *add_input, const void *context,
                        text *out);

#endif
