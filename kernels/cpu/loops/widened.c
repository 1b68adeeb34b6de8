#include "kernels/cpu/loops/widened.h"

#include "kernels/cpu/loops/table.h"
#include "kernels/ir/function.h"

enum { WIDENED_AT_ONCE = 256, MOST_INPUTS = 3 };

void run_widened(int64_t count, void *result, const void *const *inputs, builtin which,
                 lw_dtype taken, lw_dtype given) {
    const loop_table *table = loops_of_level(usable_vector_level());
    element_loop *widen = table->casts[taken][LW_FLOAT32];
    element_loop *compute = table->builtins[which][LW_FLOAT32];
    element_loop *narrow = table->casts[LW_FLOAT32][taken];
    int32_t arity = builtin_function(which)->arity;

    float wide[MOST_INPUTS][WIDENED_AT_ONCE];
    const void *wide_inputs[MOST_INPUTS] = {wide[0], wide[1], wide[2]};
    for (int64_t first = 0; first < count; first += WIDENED_AT_ONCE) {
        int64_t length = count - first < WIDENED_AT_ONCE ? count - first : WIDENED_AT_ONCE;
        for (int32_t k = 0; k < arity; k++)
            widen(length, wide[k], &(const void *){(const uint16_t *)inputs[k] + first});

        if (given == LW_BOOL) {
            compute(length, (uint8_t *)result + first, wide_inputs);
        } else {
            compute(length, wide[0], wide_inputs);
            narrow(length, (uint16_t *)result + first, wide_inputs);
        }
    }
}
