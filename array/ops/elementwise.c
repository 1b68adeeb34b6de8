// The public function of each row of the table of built-ins.
#include "array/primitives/map.h"
#include "core/base/error.h"
#include "kernels/ir/function.h"

#include <lanewise/elementwise.h>

#define PARAMETERS_1 lw_array *x
#define PARAMETERS_2 lw_array *a, lw_array *b
#define PARAMETERS_3 lw_array *a, lw_array *b, lw_array *c
#define ARGUMENTS_1 x
#define ARGUMENTS_2 a, b
#define ARGUMENTS_3 a, b, c

#define DEFINE(name, arity, rule)                                                                  \
    lw_array *lw_##name(PARAMETERS_##arity) {                                                      \
        ENTER();                                                                                   \
        return map_any(builtin_function(BUILTIN_##name), (lw_array *[]){ARGUMENTS_##arity});       \
    }

EACH_PUBLIC_BUILTIN(DEFINE)
