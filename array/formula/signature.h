// Matches a call's arguments to its function's signature, by Python's rules.
#ifndef LANEWISE_ARRAY_FORMULA_SIGNATURE_H
#define LANEWISE_ARRAY_FORMULA_SIGNATURE_H

#include "array/formula/parameter.h"

// Fills in `out`, which has its function and its device. It must be freed after a failure too.
lw_status read_arguments(const formula_value *arguments, int32_t count, call *out);

#endif
