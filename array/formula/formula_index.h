// Square brackets and attributes in a formula.
#ifndef LANEWISE_ARRAY_FORMULA_FORMULA_INDEX_H
#define LANEWISE_ARRAY_FORMULA_FORMULA_INDEX_H

#include "array/formula/formula_value.h"

// From a start, a stop and a step, each an integer or None.
lw_status make_slice(const formula_value parts[3], formula_value *out);

// `object[subscripts]`, which for an array is a view.
lw_status index_value(const formula_value *object, const formula_value *subscripts, int32_t count,
                      formula_value *out);

// `object.name`
lw_status read_attribute(const formula_value *object, const char *name, formula_value *out);

#endif
