// Programs that compile: raw kernels, and generated ones that the disk cache does not have yet.
#include "core/base/error.h"
#include "core/device/shared_device.h"
#include "core/device/stream.h"
#include "core/module/background.h"
#include "core/program/launch.h"
#include "core/program/stand_in.h"
#include "tests/faults/programs.h"
#include "tests/faults/steps.h"
#include "tests/shipping/folders.h"

#include <string.h>

static const lw_grid three_threads = {
    .size = sizeof three_threads, .groups = {3}, .group_size = {1}};

static const char scale_source[] = "lw_constant int32_t factor[1];\n"
                                   "lw_kernel void scale(T *y, const T *x, T extra) {\n"
                                   "    int64_t i = lw_global_id(0);\n"
                                   "    y[i] += factor[0] * x[i] + extra;\n"
                                   "}\n";

static lw_program *create_scale(void) {
    const lw_template_argument type = {"T", LW_INT32};
    return lw_program_create(
        device, "scale", scale_source,
        LW_OPTIONS(lw_program_options, .template_count = 1, .templates = &type));
}

static void a_raw_kernel_runs_on_buffers(void) {
    MAKE(lw_program, first, create_scale());
    MAKE(lw_program, twin, create_scale());
    MAKE(lw_kernel, scale, lw_program_kernel(twin, "scale", NULL));
    MAKE(lw_stream, stream, lw_stream_create(device));
    MAKE(lw_buffer, factor, lw_program_global(twin, "factor"));
    DO(lw_buffer_write(factor, 0, &(int32_t){10}, 4, stream));

    int32_t elements[] = {0, 0, 0, 1, 2, 3};
    MAKE(lw_buffer, both, lw_buffer_create(device, sizeof elements));
    DO(lw_buffer_write(both, 0, elements, sizeof elements, stream));
    const lw_argument arguments[] = {LW_BUFFER(both, 0), LW_BUFFER(both, 12),
                                     LW_VALUE(LW_INT32, &(int32_t){1})};
    DO(lw_kernel_launch(scale, stream, &three_threads, 3, arguments));
    MAKE(lw_launch, again, lw_launch_create(scale, &three_threads, 3, arguments));
    DO(lw_launch_run(again, stream));

    DO(lw_buffer_read(both, 0, elements, sizeof elements, stream));
    EXPECT(elements[0] == 22 && elements[2] == 62);
}

// Each unchecked operand adds to the checks of what the kernel writes.
static void a_raw_kernel_runs_on_arrays(void) {
    MAKE(lw_program, compiled, create_scale());
    MAKE(lw_kernel, scale, lw_program_kernel(compiled, "scale", NULL));
    INPUT(y, 0, 0, 0);
    INPUT(places, 2, 0, 1);
    ARRAY(one, lw_int(1));
    ARRAY(before, lw_add(y, places));
    HOLDS_INT32(before, 2, 0, 1);

    for (int32_t round = 1; round <= 4; round++) {
        ARRAY(taken, lw_take(places, 0, places));
        DO(lw_kernel_apply(scale, &three_threads, ARRAYS(y, taken, one)));
        HOLDS_INT32(y, round, round, round);
    }
}

// The only program for which the real compiler meets the failures.
static void native_source_is_compiled(void) {
    const char *source = "#warning noted\n"
                         "#ifdef __OPENCL_VERSION__\n"
                         "kernel void mark(global int *x) { x[get_global_id(0)] = 7; }\n"
                         "#else\n"
                         "void mark(void *const *arguments, long first, long end) {\n"
                         "    for (; first < end; first++) (*(int **)arguments[0])[first] = 7;\n"
                         "}\n"
                         "#endif\n";
    MAKE(lw_program, compiled, lw_program_create_native(device, "mark", source, NULL));

    const void *binary = NULL;
    uint64_t size = 0;
    DO(lw_program_binary(compiled, &binary, &size));
    MAKE(lw_program, loaded, lw_program_load(device, binary, size, NULL));
    MAKE(lw_kernel, marking, lw_program_kernel(loaded, "mark", "int32_t *x"));

    INPUT(x, 1, 2, 3);
    DO(lw_kernel_apply(marking, &three_threads, 1, &x));
    HOLDS_INT32(x, 7, 7, 7);
}

static void a_snippet_is_mapped(void) {
    const char *source = "#define STEP 3\n"
                         "static int32_t twice(int32_t x) { return 2 * x; }\n"
                         "int32_t bump(int32_t x) { return twice(x) + STEP; }\n";
    MAKE(lw_function, bump, lw_function_create("bump", source, 0, NULL));
    INPUT(x, 1, 2, 3);
    ARRAY(bumped, lw_map(bump, 1, &x));
    HOLDS_INT32(bumped, 5, 7, 9);

    REFUSED(!lw_function_create("bump", "int32_t bump(", 0, NULL), LW_ERROR_SYNTAX);
}

static void store_seven(__attribute__((unused)) const void *data, void *const *arguments,
                        uint64_t first, __attribute__((unused)) uint64_t end) {
    if (first == 0) **(int32_t **)arguments[0] = 7;
}

static void write_store_seven(__attribute__((unused)) const void *data, text *source) {
    text_add(source, "void pass(void *const *arguments, long first, long end) {\n"
                     "    if (first == 0) **(int **)arguments[0] = 7;\n"
                     "}\n");
}

// These two are named and entered as public calls are, since messages must start with one.
static lw_status lw_add_store_seven(kernel **out) {
    ENTER();
    return kernel_add_stand_in(device, &(kernel_request){"seven", 5, "pass"},
                               &(stand_in){store_seven, .write_source = write_store_seven}, out);
}

// So many groups make a kernel hot, though no other program's ever is.
static lw_status lw_launch_and_await_build(kernel *launched, lw_buffer *out) {
    ENTER();
    lw_status status =
        launch(stream_of(device), launched, &(launch_shape){{1 << 30, 1, 1}, {1, 1, 1}}, 1,
               &(launch_argument){.buffer = out, .written = true});
    background_finish(connection_of(device));
    return status;
}

static void a_stand_in_is_replaced(void) {
    if (!takes_stand_ins(device)) return;

    LW_AUTO(kernel) *added = NULL;
    DO(lw_add_store_seven(&added));

    for (int round = 0; round < 2; round++) {
        int32_t word = 0;
        MAKE(lw_buffer, out, lw_buffer_create(device, sizeof word));
        DO(lw_buffer_write(out, 0, &word, sizeof word, stream_of(device)));
        DO(lw_launch_and_await_build(added, out));
        DO(lw_buffer_read(out, 0, &word, sizeof word, stream_of(device)));
        EXPECT(word == 7);
    }
}

static void forget_saved_kernels(__attribute__((unused)) const int *scope) {
    close_device(NULL);
    allow_failures(false);
    lw_use_saved_kernels("");
    if (count_paths("kernels/*/*") > 0) for_each_path("kernels/*/*", remove_file);
    allow_failures(true);
}

static void kernels_are_saved_and_loaded(void) {
    __attribute__((cleanup(forget_saved_kernels), unused)) int scope = 0;
    for (int is_saving = 1; is_saving >= 0; is_saving--) {
        close_device(NULL);
        DO(is_saving ? lw_save_kernels("kernels", "native") : lw_use_saved_kernels("kernels"));
        STEP((device = lw_device_open("failing")) != NULL);

        MAKE(lw_program, scale, create_scale());
        EXPECT(count_paths("kernels/*/*.lanewise") == 1);
    }
}

const program kernel_programs[] = {
    PROGRAM(a_raw_kernel_runs_on_buffers),
    {"constants_are_parameters", a_raw_kernel_runs_on_buffers, .is_bare = true},
    PROGRAM(a_raw_kernel_runs_on_arrays, .is_slow = true),
    PROGRAM(native_source_is_compiled, .is_cold = true),
    PROGRAM(a_snippet_is_mapped, .is_cold = true),
    PROGRAM(a_stand_in_is_replaced, .is_cold = true),
    PROGRAM(kernels_are_saved_and_loaded, .is_slow = true),
    {0},
};
