// The OpenCL backend on drivers with the flaws of rusticl 22.3. It is linked in here, so that its
// calls to PoCL can be replaced.
#include "backends/opencl/symbols.h"
#include "tests/backends/rig.h"

#include <stdlib.h>
#include <string.h>

static opencl_functions sound;

static cl_int hide_name(cl_platform_id platform, cl_platform_info name, size_t size, void *answer,
                        size_t *answer_size) {
    cl_int code = sound.clGetPlatformInfo(platform, name, size, answer, answer_size);
    if (name == CL_PLATFORM_NAME) *(char *)answer = '\0';
    return code;
}

// Registers the backend as "flawed", with PoCL as a platform of an unknown maker.
static void load_backend(void) {
    lw_driver table = {.size = sizeof table};
    lw_plugin_init(&table);
    table.name = "flawed";
    assert_ok(lw_backend_register(&table));

    // With this variable, counting the GPUs loads the ICD loader. It lists no CPU yet.
    setenv("OCL_ICD_FILENAMES", "", 1);
    int32_t count = 0;
    assert_ok(table.device_count(true, &count, &(lw_driver_error){0}));

    sound = opencl;
    opencl.clGetPlatformInfo = hide_name;
}

static cl_program cut_loops(cl_context context, __attribute__((unused)) cl_uint count,
                            const char **texts, __attribute__((unused)) const size_t *sizes,
                            cl_int *code) {
    const char *both[] = {"#define while(goes_on) for (int n = 0; n < 65535 && (goes_on); n++)\n",
                          texts[0]};
    return sound.clCreateProgramWithSource(context, COUNT_OF(both), both, NULL, code);
}

ISOLATED_TEST(a_cpu_that_ends_loops_early_is_refused) {
    load_backend();
    opencl.clCreateProgramWithSource = cut_loops;
    assert_error(!lw_device_open("flawed"), LW_ERROR_UNAVAILABLE, "after 65535");

    opencl.clCreateProgramWithSource = sound.clCreateProgramWithSource;
    assert_made(lw_device_open("flawed"));
}

static cl_int have_no_clock(cl_device_id id, cl_device_info name, size_t size, void *answer,
                            size_t *answer_size) {
    cl_int code = sound.clGetDeviceInfo(id, name, size, answer, answer_size);
    if (name == CL_DEVICE_PROFILING_TIMER_RESOLUTION) memset(answer, 0, size);
    return code;
}

ISOLATED_TEST(a_device_without_a_clock_gives_no_times) {
    load_backend();
    opencl.clGetDeviceInfo = have_no_clock;
    lw_stream *own = lw_device_stream(lw_device_open("flawed"));
    lw_event *start = lw_event_record(own);
    lw_event *end = lw_event_record(own);

    double seconds = 0;
    assert_error(lw_event_elapsed(start, end, &seconds) != LW_OK, LW_ERROR_UNSUPPORTED, "no clock");
}

static cl_int finish_at_once(__attribute__((unused)) cl_command_queue queue) {
    return CL_SUCCESS;
}

ISOLATED_TEST(synchronizing_waits_where_finishing_does_not) {
    enum { BYTES = 16 << 20, FILLS = 16 };
    load_backend();
    lw_device *flawed = lw_device_open("flawed");
    lw_stream *own = lw_device_stream(flawed);
    lw_buffer *buffer = lw_buffer_create(flawed, BYTES);

    opencl.clFinish = finish_at_once;
    for (int32_t i = 0; i < FILLS; i++)
        assert_ok(lw_buffer_fill(buffer, 0, &i, sizeof i, BYTES, own));
    lw_event *filled = lw_event_record(own);
    assert_ok(lw_stream_synchronize(own));

    int32_t reached = 0;
    assert_ok(lw_event_query(filled, &reached));
    assert_true(reached);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
