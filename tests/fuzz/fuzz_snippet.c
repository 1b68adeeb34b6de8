// Text in the snippet language, read as a function and as a portable program.
#include "tests/fuzz/target.h"

static void read_function(const char *input, lw_dtype pair) {
    LW_AUTO(lw_function) *function = lw_function_create("f", input, 1, &pair);
    if (!is_made(function)) return;

    REQUIRE(lw_function_arity(function) >= 1 && lw_function_arity(function) <= LW_MAX_ARITY);
    REQUIRE(lw_dtype_size(lw_function_dtype(function)) > 0);
}

static void read_program(lw_device *device, const char *input, lw_dtype pair) {
    const lw_template_argument templates[] = {{"S", pair}, {"N", LW_INT32, &(int32_t){4}}};
    LW_AUTO(lw_program) *program = lw_program_create(
        device, "fuzzed", input,
        LW_OPTIONS(lw_program_options, .template_count = 2, .templates = templates));
    if (!is_made(program)) return;

    LW_AUTO(lw_kernel) *kernel = lw_program_kernel(program, "f", NULL);
    if (is_made(kernel)) REQUIRE(lw_kernel_parameter_count(kernel) >= 1);
}

void fuzz(lw_device *device, const char *input, __attribute__((unused)) size_t size) {
    read_function(input, pair_dtype());
    read_program(device, input, pair_dtype());
}
