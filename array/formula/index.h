// Square brackets and attributes in a formula.
#ifndef LANEWISE_ARRAY_FORMULA_INDEX_H
#define LANEWISE_ARRAY_FORMULA_INDEX_H

#include "array/formula/value.h"

enum { MAX_SUBSCRIPTS = 2 * LW_MAX_DIMS + 1 };

typedef struct subscript_list {
    int32_t count;
    lw_subscript items[MAX_SUBSCRIPTS]; // Their arrays are owned.
} subscript_list;

#define AUTO_SUBSCRIPTS(name)                                                                      \
    __attribute__((cleanup(subscript_list_free))) subscript_list name = {0}

// Adds what stands in square brackets: the entries of a tuple, or one value.
lw_status add_subscripts(lw_device *device, const formula_value *index, subscript_list *out);
void subscript_list_free(subscript_list *in);

// From a start, a stop and a step, each an integer or None.
lw_status make_slice(const formula_value parts[3], formula_value *out);

// `object[index]`
lw_status index_value(lw_device *device, const formula_value *object, const formula_value *index,
                      formula_value *out);

// `object.name`
lw_status read_attribute(const formula_value *object, const char *name, formula_value *out);

#endif
