#include "backends/opencl/compile.h"

#include "backends/opencl/log.h"
#include "backends/plugin.h"

#include <stdlib.h>

static const char *const maker_options[] = {
    [MAKER_OTHER] = "",
    [MAKER_NVIDIA] = " -DLW_PTX",
    // With carets on, PoCL's clang prints "1 error generated." on the process's stderr. PoCL has no
    // option for that, but hands a definition on to clang, whose words also end at a tab.
    [MAKER_POCL] = " -DLW_QUIET=\t-fno-caret-diagnostics",
};

static bool pocl_keeps_kernels(void) {
    const char *setting = getenv("POCL_KERNEL_CACHE");
    return !setting || setting[0] == '1';
}

// Contraction has no option: the prelude turns it off.
compiler compiler_for(const listed_device *device, cl_context context) {
    compiler tool = {
        .context = context,
        .device = device->id,
        .source_is_binary = device->maker == MAKER_POCL && pocl_keeps_kernels(),
    };
    snprintf(tool.options, sizeof tool.options, "-cl-std=CL1.2 -w%s%s",
             device_rounds_correctly(device) ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             maker_options[device->maker]);
    return tool;
}

static lw_status build(const compiler *tool, cl_program program, lw_driver_error *error) {
    return CALL(error, clBuildProgram, program, 1, &tool->device, tool->options, NULL, NULL);
}

// Best effort: the build's own status says what happened.
static void take_log(const compiler *tool, cl_program program, const char *source,
                     lw_driver_bytes *log) {
    size_t size = 0;
    opencl.clGetProgramBuildInfo(program, tool->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);

    char *text = size > 1 ? calloc(size + 1, 1) : NULL;
    if (!text) return;

    opencl.clGetProgramBuildInfo(program, tool->device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
    char *translated = log_translate(text, source);
    if (translated) *log = (lw_driver_bytes){translated, strlen(translated)};
    free(text);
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

static lw_status take_source(const char *source, lw_driver_bytes *binary, lw_driver_error *error) {
    char *copy = strdup(source);
    if (!copy) return OUT_OF_HOST_MEMORY(error);

    *binary = (lw_driver_bytes){copy, strlen(copy)};
    return LW_OK;
}

static lw_status create_from_source(const compiler *tool, const char *source, size_t size,
                                    cl_program *program, lw_driver_error *error) {
    cl_int code = CL_SUCCESS;
    *program = opencl.clCreateProgramWithSource(tool->context, 1, &source, &size, &code);
    return opencl_check(code, "clCreateProgramWithSource", error);
}

static lw_status create_from_binary(const compiler *tool, const unsigned char *binary, size_t size,
                                    cl_program *program, lw_driver_error *error) {
    cl_int code = CL_SUCCESS;
    *program = opencl.clCreateProgramWithBinary(tool->context, 1, &tool->device, &size, &binary,
                                                NULL, &code);
    return opencl_check(code, "clCreateProgramWithBinary", error);
}

lw_status compiler_run(const compiler *tool, const char *source, lw_driver_bytes *binary,
                       lw_driver_bytes *log, lw_driver_error *error) {
    cl_program program = NULL;
    TRY(create_from_source(tool, source, strlen(source), &program, error));

    lw_status status = build(tool, program, error);
    take_log(tool, program, source, log);
    if (status == LW_OK)
        status = tool->source_is_binary ? take_source(source, binary, error)
                                        : take_binary(program, binary, error);

    opencl.clReleaseProgram(program);
    return status;
}

lw_status compiler_load(const compiler *tool, const void *binary, size_t size, cl_program *out,
                        lw_driver_error *error) {
    cl_program program = NULL;
    TRY(tool->source_is_binary ? create_from_source(tool, binary, size, &program, error)
                               : create_from_binary(tool, binary, size, &program, error));

    if (build(tool, program, error) != LW_OK) {
        opencl.clReleaseProgram(program);
        return LW_ERROR_DRIVER; // Not LW_ERROR_COMPILE: the source was sound.
    }

    *out = program;
    return LW_OK;
}
