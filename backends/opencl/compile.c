#include "backends/opencl/compile.h"

#include "backends/plugin.h"

#include <stdlib.h>

static const char *const maker_options[] = {
    [MAKER_OTHER] = "",
    [MAKER_NVIDIA] = " -DLW_PTX",
    // With carets on, PoCL's clang prints "1 error generated." on the process's stderr. PoCL has no
    // option for that, but hands a definition on to clang, whose words also end at a tab.
    [MAKER_POCL] = " -DLW_QUIET=\t-fno-caret-diagnostics",
};

// Contraction has no option: the prelude turns it off.
compiler compiler_for(const listed_device *device, cl_context context) {
    compiler tool = {.context = context, .device = device->id};
    snprintf(tool.options, sizeof tool.options, "-cl-std=CL1.2 -w%s%s",
             device_rounds_correctly(device) ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             maker_options[device->maker]);
    return tool;
}

static lw_status build(const compiler *tool, cl_program program, lw_driver_error *error) {
    return CALL(error, clBuildProgram, program, 1, &tool->device, tool->options, NULL, NULL);
}

// Best effort: the build's own status says what happened.
static void take_log(const compiler *tool, cl_program program, lw_driver_bytes *log) {
    size_t size = 0;
    opencl.clGetProgramBuildInfo(program, tool->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);

    char *text = size > 1 ? calloc(size + 1, 1) : NULL;
    if (!text) return;

    opencl.clGetProgramBuildInfo(program, tool->device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
    *log = (lw_driver_bytes){text, strlen(text)};
}

static lw_status take_binary(cl_program program, lw_driver_bytes *binary, lw_driver_error *error) {
    size_t size = 0;
    TRY(CALL(error, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    if (size == 0) return FAIL(error, LW_ERROR_DRIVER, "clGetProgramInfo gave an empty binary");

    void *data = malloc(size);
    if (!data) return OUT_OF_HOST_MEMORY(error);

    lw_status status =
        CALL(error, clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof data, &data, NULL);
    if (status != LW_OK) {
        free(data);
        return status;
    }

    *binary = (lw_driver_bytes){data, size};
    return LW_OK;
}

lw_status compiler_run(const compiler *tool, const char *source, lw_driver_bytes *binary,
                       lw_driver_bytes *log, lw_driver_error *error) {
    cl_int code = CL_SUCCESS;
    cl_program program = opencl.clCreateProgramWithSource(tool->context, 1, &source, NULL, &code);
    TRY(opencl_check(code, "clCreateProgramWithSource", error));

    lw_status status = build(tool, program, error);
    take_log(tool, program, log);
    if (status == LW_OK) status = take_binary(program, binary, error);

    opencl.clReleaseProgram(program);
    return status;
}

lw_status compiler_load(const compiler *tool, const void *binary, size_t size, cl_program *out,
                        lw_driver_error *error) {
    const unsigned char *bytes = binary;
    cl_int code = CL_SUCCESS;
    cl_program program = opencl.clCreateProgramWithBinary(tool->context, 1, &tool->device, &size,
                                                          &bytes, NULL, &code);
    TRY(opencl_check(code, "clCreateProgramWithBinary", error));

    if (build(tool, program, error) != LW_OK) {
        opencl.clReleaseProgram(program);
        return LW_ERROR_DRIVER; // Not LW_ERROR_COMPILE: the source was sound.
    }

    *out = program;
    return LW_OK;
}
