// Calls and operators in a formula. A function of numbers only is computed on `device`.
#ifndef LANEWISE_ARRAY_FORMULA_CALL_H
#define LANEWISE_ARRAY_FORMULA_CALL_H

#include "array/formula/value.h"

lw_status call_function(lw_device *device, const char *name, const formula_value *arguments,
                        int32_t count, formula_value *out);

// The same, with the method's object first. The arguments may be reordered.
lw_status call_method(lw_device *device, const char *name, formula_value *arguments, int32_t count,
                      formula_value *out);

lw_status call_operator(lw_device *device, formula_operator which, const formula_value *operands,
                        int32_t count, formula_value *out);

#endif
