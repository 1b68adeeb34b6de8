// Formulas: NumPy expressions as text. docs/formulas.md has the grammar.
#ifndef LANEWISE_FORMULA_H
#define LANEWISE_FORMULA_H

#include <lanewise/array.h>

// The value of `formula`, in which `names[i]` stands for `arrays[i]`: a scalar, or an array on
// `device`. It is the same as making the calls one by one, and is deferred, or waits, as they do.
// It also waits where the formula uses an array as a number, as in `x[:argmax(x)]`.
LW_API lw_array *lw_eval(lw_device *device, const char *formula, int32_t count,
                         const char *const *names, lw_array *const *arrays);

// The same with the names in one text, between commas. Only the end of each entry counts, so
// "x, state->y, *z" gives the names x, y and z.
LW_API lw_array *lw_eval_named(lw_device *device, const char *formula, const char *names,
                               int32_t count, lw_array *const *arrays);

// Optional sugar, in C, for a formula of one or more variables by their own names:
// `LW_EVAL(device, "x + y", x, state->y)`.
#define LW_EVAL(device, formula, ...)                                                              \
    lw_eval_named(device, formula, #__VA_ARGS__, LW_ARRAYS(__VA_ARGS__))

#endif
