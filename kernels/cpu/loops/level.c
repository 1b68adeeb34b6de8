#include "kernels/cpu/loops/level.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static vector_level level_of_processor(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    if (has_avx2) return has_avx512 ? LEVEL_AVX512 : LEVEL_AVX2;
#endif
    return LEVEL_BASELINE;
}

static vector_level choose_level(void) {
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    const char *limit = secure_getenv("LANEWISE_VECTORS");

    vector_level highest = level_of_processor();
    for (vector_level level = 0; limit && level < highest; level++)
        if (strcmp(limit, names[level]) == 0) return level;
    return highest;
}

vector_level usable_vector_level(void) {
    static _Atomic vector_level known = LEVEL_COUNT;

    vector_level level = known;
    if (level == LEVEL_COUNT) known = level = choose_level();
    return level;
}
