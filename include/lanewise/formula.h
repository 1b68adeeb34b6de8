// Formulas: NumPy expressions as text. docs/formulas.md has the grammar.
#ifndef LANEWISE_FORMULA_H
#define LANEWISE_FORMULA_H

#include <lanewise/array.h>

// The value of `formula`, in which `names[i]` stands for `arrays[i]`: a scalar, or an array on
// `device`. It is the same as making the calls one by one, and is deferred, or waits, as they do.
// It also waits where the formula uses an array as a number, as in `x[:argmax(x)]`.
LW_API lw_array *lw_eval(lw_device *device, const char *formula, int32_t count,
                         const char *const *names, lw_array *const *arrays);

#endif
