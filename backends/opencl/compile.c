#include "backends/opencl/compile.h"

#include "backends/opencl/log.h"
#include "backends/plugin.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const char *const maker_options[] = {
    [MAKER_OTHER] = "",
    [MAKER_NVIDIA] = " -DLW_PTX",
    // With carets on, PoCL's clang prints "1 error generated." on the process's stderr. PoCL has no
    // option for that, but hands a definition on to clang, whose words also end at a tab.
    [MAKER_POCL] = " -DLW_POCL=\t-fno-caret-diagnostics",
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
        .maker = device->maker,
        .source_is_binary = device->maker == MAKER_POCL && pocl_keeps_kernels(),
    };

    // NVIDIA's option ends with LW_PTX, which takes this value.
    char generation[16] = "";
    if (device->maker == MAKER_NVIDIA)
        snprintf(generation, sizeof generation, "=%u", device_nvidia_generation(device));

    snprintf(tool.options, sizeof tool.options, "-cl-std=CL1.2 -w%s%s%s",
             device_rounds_correctly(device) ? " -cl-fp32-correctly-rounded-divide-sqrt"
                                             : " -DLW_INEXACT_DIVISION",
             maker_options[device->maker], generation);
    return tool;
}

static bool may_include_files(const lw_driver_source *source) {
    return source->native && strstr(source->text, "include");
}

// Spaces part the options, so a folder that has one gets quotes, which `build` takes away.
static void add_option(const char *option, FILE *out) {
    if (strncmp(option, "-I", 2) == 0 && strchr(option, ' ') && !strchr(option, '"')) {
        fprintf(out, " -I\"%s\"", option + 2);
    } else {
        fprintf(out, " %s", option);
    }
}

// All the options in one string, which the caller frees; NULL without memory.
static char *join_options(const compiler *tool, const lw_driver_source *source) {
    char *options = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&options, &size);
    if (!out) return NULL;

    fputs(source->native ? maker_options[tool->maker] : tool->options, out);
    for (uint32_t i = 0; i < source->option_count; i++) add_option(source->options[i], out);

    // NVIDIA's own cache does not look into included files.
    if (tool->maker == MAKER_NVIDIA && may_include_files(source)) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        fprintf(out, " -DLW_BUILT_AT=%lld%09ld", (long long)now.tv_sec, now.tv_nsec);
    }

    fclose(out);
    return options;
}

static lw_status build(const compiler *tool, cl_program program, const char *options,
                       lw_driver_error *error);

// Not every driver reads quotes, so the folder between these two goes by a file descriptor.
static lw_status build_with_folder(const compiler *tool, cl_program program, const char *options,
                                   const char *open_quote, const char *close_quote,
                                   lw_driver_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)(close_quote - open_quote - 1), open_quote + 1);
    int folder = open(path, O_PATH | O_CLOEXEC);

    char *plain = NULL;
    int size = asprintf(&plain, "%.*s/proc/self/fd/%d%s", (int)(open_quote - options), options,
                        folder, close_quote + 1);
    lw_status status = size < 0 ? OUT_OF_HOST_MEMORY(error) : build(tool, program, plain, error);

    if (size >= 0) free(plain);
    if (folder >= 0) close(folder);
    return status;
}

static lw_status build(const compiler *tool, cl_program program, const char *options,
                       lw_driver_error *error) {
    const char *quoted = options ? strstr(options, " -I\"") : NULL;
    const char *open_quote = quoted ? strchr(quoted, '"') : NULL;
    const char *close_quote = quoted ? strchr(open_quote + 1, '"') : NULL;
    if (close_quote)
        return build_with_folder(tool, program, options, open_quote, close_quote, error);

    cl_int code = opencl.clBuildProgram(program, 1, &tool->device, options, NULL, NULL);
    lw_status status = opencl_check(code, "clBuildProgram", error);
    return code == CL_INVALID_BUILD_OPTIONS ? LW_ERROR_COMPILE : status;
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

// A program may list a binary for each device of its context. Only ours has been built.
static lw_status take_binary(cl_program program, lw_driver_bytes *binary, lw_driver_error *error) {
    size_t sizes[MAX_CONTEXT_DEVICES] = {0};
    size_t bytes = 0;
    TRY(CALL(error, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes,
             &bytes));

    size_t count = bytes / sizeof *sizes;
    size_t own = 0;
    while (own < count && sizes[own] == 0) own++;
    if (own == count) return FAIL(error, LW_ERROR_DRIVER, "clGetProgramInfo gave an empty binary");

    void *data = malloc(sizes[own]);
    if (!data) return OUT_OF_HOST_MEMORY(error);

    void *binaries[MAX_CONTEXT_DEVICES] = {0};
    binaries[own] = data;
    lw_status status = CALL(error, clGetProgramInfo, program, CL_PROGRAM_BINARIES,
                            count * sizeof *binaries, binaries, NULL);
    if (status != LW_OK) {
        free(data);
        return status;
    }

    *binary = (lw_driver_bytes){data, sizes[own]};
    return LW_OK;
}

static lw_status take_source(const char *options, const char *source, lw_driver_bytes *binary,
                             lw_driver_error *error) {
    char *both = NULL;
    int size = asprintf(&both, "%s%c%s", options, '\0', source);
    if (size < 0) return OUT_OF_HOST_MEMORY(error);

    *binary = (lw_driver_bytes){both, (uint64_t)size};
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

static lw_status compile_with(const compiler *tool, const char *options, const char *source,
                              lw_driver_bytes *binary, lw_driver_bytes *log,
                              lw_driver_error *error) {
    cl_program program = NULL;
    TRY(create_from_source(tool, source, strlen(source), &program, error));

    lw_status status = build(tool, program, options, error);
    take_log(tool, program, source, log);
    if (status == LW_OK)
        status = tool->source_is_binary ? take_source(options, source, binary, error)
                                        : take_binary(program, binary, error);

    opencl.clReleaseProgram(program);
    return status;
}

lw_status compiler_run(const compiler *tool, const lw_driver_source *source,
                       lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error) {
    char *options = join_options(tool, source);
    if (!options) return OUT_OF_HOST_MEMORY(error);

    // PoCL's cache does not go where saved kernels do.
    compiler own = *tool;
    if (GIVEN(source, target)) own.source_is_binary = false;

    lw_status status = compile_with(&own, options, source->text, binary, log, error);
    free(options);
    return status;
}

// What take_source gave starts with an option or a blank, and no vendor's binary does.
static bool holds_source(const char *binary, size_t size) {
    return (binary[0] == '-' || binary[0] == ' ') && strnlen(binary, size) + 1 < size;
}

lw_status compiler_load(const compiler *tool, const void *binary, size_t size, cl_program *out,
                        lw_driver_error *error) {
    // A binary takes no options but those that it was built with, and needs none.
    const char *options = NULL;
    cl_program program = NULL;
    if (tool->maker == MAKER_POCL && holds_source(binary, size)) {
        options = binary;
        size_t start = strlen(options) + 1;
        TRY(create_from_source(tool, options + start, size - start, &program, error));
    } else {
        TRY(create_from_binary(tool, binary, size, &program, error));
    }

    if (build(tool, program, options, error) != LW_OK) {
        opencl.clReleaseProgram(program);
        return LW_ERROR_DRIVER; // Not LW_ERROR_COMPILE: the source was sound.
    }

    *out = program;
    return LW_OK;
}
