#include "backends/cuda/compile.h"

#include "backends/cuda/toolkit.h"
#include "backends/plugin.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

enum { MAX_ARCHITECTURES = 128 };

static lw_status check(const compiler *tool, nvrtcResult code, const char *call,
                       lw_driver_error *error) {
    if (code == NVRTC_SUCCESS) return LW_OK;

    lw_status status = LW_ERROR_DRIVER;
    if (code == NVRTC_ERROR_COMPILATION || code == NVRTC_ERROR_INVALID_OPTION)
        status = LW_ERROR_COMPILE;
    if (code == NVRTC_ERROR_OUT_OF_MEMORY) status = LW_ERROR_MEMORY;
    return FAIL(error, status, "%s failed with %s (%d)", call, tool->nvrtcGetErrorString(code),
                (int)code);
}

#define CALL_NVRTC(tool, error, function, ...)                                                     \
    check(tool, (tool)->function(__VA_ARGS__), #function, error)

// NVRTC asks for its built-ins by bare name, which fails where the loader does not search its
// folder, unless they are loaded already. Best effort: a compile will say if they are missing.
static void open_builtins(const compiler *tool) {
    Dl_info nvrtc;
    if (!dladdr((void *)tool->nvrtcVersion, &nvrtc)) return;

    const char *slash = strrchr(nvrtc.dli_fname, '/');
    int folder_length = slash ? (int)(slash + 1 - nvrtc.dli_fname) : 0;

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*slibnvrtc-builtins.so.%d.%d", folder_length, nvrtc.dli_fname,
             tool->major, tool->minor);
    dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

static lw_status load_functions(void *library, compiler *tool, lw_driver_error *error) {
#define SYMBOL(name) {#name, &tool->name},
    const wanted_symbol symbols[] = {NVRTC_FUNCTIONS(SYMBOL)};

    const char *missing = find_symbols(library, COUNT_OF(symbols), symbols);
    if (missing) return FAIL(error, LW_ERROR_UNAVAILABLE, "libnvrtc lacks %s", missing);
    return CALL_NVRTC(tool, error, nvrtcVersion, &tool->major, &tool->minor);
}

// A driver takes cubin from any NVRTC of its major version, but no PTX that is newer than itself.
static lw_status choose_target(compiler *tool, int architecture, lw_driver_error *error) {
    int count = 0;
    TRY(CALL_NVRTC(tool, error, nvrtcGetNumSupportedArchs, &count));
    if (count > MAX_ARCHITECTURES)
        return FAIL(error, LW_ERROR_DRIVER, "nvrtcGetNumSupportedArchs gave %d", count);

    int supported[MAX_ARCHITECTURES];
    TRY(CALL_NVRTC(tool, error, nvrtcGetSupportedArchs, supported));

    int nearest = 0;
    for (int i = 0; i < count; i++)
        if (supported[i] <= architecture && supported[i] > nearest) nearest = supported[i];
    if (nearest == 0)
        return FAIL(error, LW_ERROR_UNAVAILABLE,
                    "NVRTC %d.%d cannot compile for sm_%d: install an older one", tool->major,
                    tool->minor, architecture);

    // PTX is only for a GPU that this NVRTC does not know.
    snprintf(tool->target, sizeof tool->target, "-arch=%s_%d",
             nearest == architecture ? "sm" : "compute", nearest);
    return LW_OK;
}

static lw_status find_named(const char *name, int driver_version, int architecture, compiler *tool,
                            lw_driver_error *error) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL(error, LW_ERROR_UNAVAILABLE,
                    "the NVRTC that LANEWISE_NVRTC names was not found: %s", dlerror());

    TRY(load_functions(library, tool, error));
    if (tool->major < OLDEST_MAJOR || tool->major > driver_version / 1000)
        return FAIL(error, LW_ERROR_UNAVAILABLE,
                    "LANEWISE_NVRTC names NVRTC %d.%d, and this driver needs one from %d to %d",
                    tool->major, tool->minor, OLDEST_MAJOR, driver_version / 1000);
    return choose_target(tool, architecture, error);
}

static lw_status find_newest(int driver_version, int architecture, compiler *tool,
                             lw_driver_error *error) {
    int driver_major = driver_version / 1000;
    lw_status status = FAIL(error, LW_ERROR_UNAVAILABLE,
                            "libnvrtc.so.%d was not found, and a driver for CUDA %d.%d runs the "
                            "code of no later NVRTC: install it (for Python, as lanewise[cuda]), "
                            "or set CUDA_HOME",
                            driver_major, driver_major, driver_version % 1000 / 10);

    for (int major = driver_major; major >= OLDEST_MAJOR && status != LW_OK; major--) {
        void *library = toolkit_open("nvrtc", major);
        if (!library) continue;

        status = load_functions(library, tool, error);
        if (status == LW_OK) status = choose_target(tool, architecture, error);
    }
    return status;
}

compiler compiler_find(int driver_version, int architecture) {
    compiler tool = {0};
    lw_driver_error error = {0};
    const char *name = secure_getenv("LANEWISE_NVRTC");
    lw_status status = name && *name ? find_named(name, driver_version, architecture, &tool, &error)
                                     : find_newest(driver_version, architecture, &tool, &error);
    if (status != LW_OK) return (compiler){.why_not = error};

    open_builtins(&tool);
    return tool;
}

// Best effort: the build's own status says what happened.
static void take_log(const compiler *tool, nvrtcProgram program, lw_driver_bytes *log) {
    size_t size = 0;
    tool->nvrtcGetProgramLogSize(program, &size);

    char *text = size > 1 ? calloc(size, 1) : NULL;
    if (!text) return;

    tool->nvrtcGetProgramLog(program, text);
    *log = (lw_driver_bytes){text, strlen(text)};
}

// A virtual target, such as compute_90, has no cubin.
static lw_status take_binary(const compiler *tool, nvrtcProgram program, lw_driver_bytes *binary,
                             lw_driver_error *error) {
    size_t size = 0;
    TRY(CALL_NVRTC(tool, error, nvrtcGetCUBINSize, program, &size));

    bool is_ptx = size == 0;
    if (is_ptx) TRY(CALL_NVRTC(tool, error, nvrtcGetPTXSize, program, &size));
    if (size == 0) return FAIL(error, LW_ERROR_DRIVER, "NVRTC gave no code for %s", tool->target);

    char *data = malloc(size);
    if (!data) return OUT_OF_HOST_MEMORY(error);

    lw_status status = is_ptx ? CALL_NVRTC(tool, error, nvrtcGetPTX, program, data)
                              : CALL_NVRTC(tool, error, nvrtcGetCUBIN, program, data);
    if (status != LW_OK) {
        free(data);
        return status;
    }

    *binary = (lw_driver_bytes){data, size};
    return LW_OK;
}

static bool names_target(const lw_driver_source *source) {
    for (uint32_t i = 0; i < source->option_count; i++) {
        const char *option = source->options[i] + strspn(source->options[i], "-");
        if (strncmp(option, "arch=", 5) == 0 || strncmp(option, "gpu-architecture=", 17) == 0)
            return true;
    }
    return false;
}

static lw_status build(const compiler *tool, nvrtcProgram program, const lw_driver_source *source,
                       lw_driver_error *error) {
    enum { MAX_OWN_OPTIONS = 8 };
    const char **options = calloc(MAX_OWN_OPTIONS + source->option_count, sizeof *options);
    if (!options) return OUT_OF_HOST_MEMORY(error);

    int count = 0;
    if (!names_target(source)) options[count++] = tool->target;
    options[count++] = "-modify-stack-limit=false"; // The limit belongs to the whole process.

    // From 12.9 on NVRTC keeps a cache, which would only repeat the core's.
    if (tool->major > 12 || tool->minor >= 9) options[count++] = "-no-cache";

    if (!source->native) {
        options[count++] = "-std=c++20"; // For C's designated initializers.
        options[count++] = "-fmad=false";
        options[count++] = "-default-device";
        options[count++] = "-w"; // Warnings would only bury a snippet's errors.

        // The dialect has no textures and no device runtime, whose declarations take time to read.
        if (tool->major > 12 || tool->minor >= 4) options[count++] = "-minimal";
    }
    for (uint32_t i = 0; i < source->option_count; i++) options[count++] = source->options[i];

    lw_status status = CALL_NVRTC(tool, error, nvrtcCompileProgram, program, count, options);
    free(options);
    return status;
}

lw_status compiler_run(const compiler *tool, const lw_driver_source *source,
                       lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error) {
    if (!is_found(tool)) return FAIL(error, LW_ERROR_UNAVAILABLE, "%s", tool->why_not.message);

    nvrtcProgram program = NULL;
    TRY(CALL_NVRTC(tool, error, nvrtcCreateProgram, &program, source->text, "kernel", 0, NULL,
                   NULL));

    lw_status status = build(tool, program, source, error);
    take_log(tool, program, log);
    if (status == LW_OK) status = take_binary(tool, program, binary, error);

    tool->nvrtcDestroyProgram(&program);
    return status;
}
