// The caller's floating-point mode: what it may not change, and what may not change it.
#include "tests/process/children.h"

#include <fenv.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

// Not a comparison of floats, for which flushing takes a subnormal as zero too.
static bool flushes_subnormals(void) {
    volatile float smallest = FLT_MIN;
    float half = smallest / 2;
    uint32_t bits = 0;
    memcpy(&bits, &half, sizeof bits);
    return bits == 0;
}

static void require_host(void) {
    if (strcmp(lw_device_name(device), "host:0") != 0) skip_child("the flags are the host's");
}

// Since GCC 13, -ffast-math alone no longer puts this constructor in a shared object.
static const char *const fast_math[] = {"-ffast-math", "-Wl,-l:crtfastmath.o"};

static void builds_and_loads_with_fast_math(void) {
    require_host();
    const lw_program_options *options =
        LW_OPTIONS(lw_program_options, .compiler_option_count = 2, .compiler_options = fast_math);
    LW_AUTO(lw_program) *built =
        lw_program_create(device, "fast", "lw_kernel void f(float *x) { *x = 1; }", options);
    EXPECT(built && !flushes_subnormals());
}

static void computes_with_fast_math_for_all(void) {
    require_host();
    close_device(NULL);
    setenv("LANEWISE_CFLAGS", "-ffast-math -Wl,-l:crtfastmath.o", 1);
    EXPECT(open_device(NULL) == 0);

    LW_AUTO(lw_array) *result = sample();
    EXPECT(is_right(result) && !flushes_subnormals());
}

TEST(code_built_with_fast_math_leaves_the_callers_mode_alone) {
    in_child(builds_and_loads_with_fast_math);
    in_child(computes_with_fast_math_for_all);
}

static void expect_bits(const char *formula, uint32_t expected) {
    LW_AUTO(lw_array) *x = lw_from_host(device, LW_FLOAT32, 0, NULL, &(float){1});
    LW_AUTO(lw_array) *result = lw_eval(device, formula, 1, (const char *[]){"x"}, &x);
    uint32_t bits = 0;
    EXPECT(lw_array_read(result, &bits, sizeof bits) == LW_OK && bits == expected);
}

static void computes_in_another_mode(void) {
    EXPECT(fesetround(FE_DOWNWARD) == 0);
#ifdef __SSE2__
    enum { FLUSH_RESULTS = 1 << 15, FLUSH_OPERANDS = 1 << 6 };
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
#endif
    bool flushes = flushes_subnormals();

    expect_bits("x * 0.1", 0x3dcccccd);
    expect_bits("x * (1 / 3)", 0x3eaaaaab);
    expect_bits("x * 2.0**-140", 1 << 9);
    expect_bits("x / 3", 0x3eaaaaab);
    EXPECT(fegetround() == FE_DOWNWARD && flushes_subnormals() == flushes);
}

TEST(the_callers_rounding_and_flushing_change_no_result_and_stay) {
    in_child(computes_in_another_mode);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
