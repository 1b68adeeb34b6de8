#include "kernels/cpu/loops/loops.h"

#include "kernels/cpu/loops/table.h"
#include "kernels/ir/function.h"

const loop_table *loops_of_level(vector_level level) {
    static const loop_table *const tables[] = AT_EACH_LEVEL(&loops);
    return tables[level];
}

element_loop *find_loop(const lw_function *function, lw_dtype taken, lw_dtype result) {
    if (!is_builtin(function)) return function->loop;
    if (taken >= END_OF_NUMBERS) return NULL;

    const loop_table *table = loops_of_level(usable_vector_level());
    return function->rule == COPY ? table->casts[taken][result]
                                  : table->builtins[function->fingerprint][taken];
}
