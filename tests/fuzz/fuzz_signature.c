// The signature of a native kernel.
#include "tests/fuzz/target.h"

static void check_parameter(const lw_kernel *kernel, int32_t index) {
    const char *name = NULL;
    lw_parameter_kind kind = 0;
    lw_dtype dtype = LW_INFER;
    REQUIRE(lw_kernel_parameter(kernel, index, &name, &kind, &dtype) == LW_OK);

    REQUIRE(name[0] != '\0');
    REQUIRE(kind >= LW_PARAMETER_VALUE && kind <= LW_PARAMETER_LOCAL);
    REQUIRE(dtype == LW_INFER ? kind != LW_PARAMETER_VALUE : lw_dtype_size(dtype) > 0);
}

void fuzz(lw_device *device, const char *input, __attribute__((unused)) size_t size) {
    const lw_template_argument templates[] = {{"T", LW_FLOAT64}, {"S", pair_dtype()}};
    LW_AUTO(lw_program) *program = lw_program_load(
        device, "", 1, LW_OPTIONS(lw_program_options, .template_count = 2, .templates = templates));
    REQUIRE(program);

    LW_AUTO(lw_kernel) *kernel = lw_program_kernel(program, "f", input);
    if (!is_made(kernel)) return;

    for (int32_t i = 0; i < lw_kernel_parameter_count(kernel); i++) check_parameter(kernel, i);
}
