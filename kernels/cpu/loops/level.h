// The sets of instructions that the library's loops are compiled for. meson.build has their flags.
#ifndef LANEWISE_KERNELS_CPU_LOOPS_LEVEL_H
#define LANEWISE_KERNELS_CPU_LOOPS_LEVEL_H

// AT_EACH_LEVEL(name) initialises an array, by level, with name_baseline and its like.
#ifdef __x86_64__
typedef enum vector_level { LEVEL_BASELINE, LEVEL_AVX2, LEVEL_AVX512, LEVEL_COUNT } vector_level;
#define AT_EACH_LEVEL(name)                                                                        \
    { name##_baseline, name##_avx2, name##_avx512 }
#else
typedef enum vector_level { LEVEL_BASELINE, LEVEL_COUNT } vector_level;
#define AT_EACH_LEVEL(name)                                                                        \
    { name##_baseline }
#endif

// The highest level that this processor has, or a lower one that LANEWISE_VECTORS names.
vector_level usable_vector_level(void);

#endif
