// The programs that meet failures. Each is short, since it runs once for every call that it makes.
#ifndef LANEWISE_TESTS_FAULTS_PROGRAMS_H
#define LANEWISE_TESTS_FAULTS_PROGRAMS_H

#include <stdbool.h>

typedef struct program {
    const char *name;
    void (*run)(void);
    bool is_bare;        // It runs on a driver that has no optional slot.
    bool is_cold;        // It starts with an empty disk cache.
    bool is_slow;        // Its kernels take thousands of allocations to write.
    bool has_first_uses; // It makes dtypes, functions or operators that last for good.
} program;

#define PROGRAM(run, ...)                                                                          \
    { #run, run, __VA_ARGS__ }

// Each list ends with an entry of zeros.
extern const program array_programs[];
extern const program log_programs[];
extern const program memory_programs[];
extern const program kernel_programs[];

#endif
