#include "backends/opencl/symbols.h"

#include "backends/plugin.h"

#include <dlfcn.h>

opencl_functions opencl;

lw_status opencl_load(lw_driver_error *error) {
#define SYMBOL(name) {#name, &opencl.name},
    static const wanted_symbol symbols[] = {OPENCL_FUNCTIONS(SYMBOL)};

    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!loader)
        return FAIL(error, LW_ERROR_UNAVAILABLE, "the OpenCL ICD loader is missing: %s", dlerror());

    const char *missing = find_symbols(loader, COUNT_OF(symbols), symbols);
    if (!missing) return LW_OK;
    return FAIL(error, LW_ERROR_UNAVAILABLE, "libOpenCL.so.1 lacks %s, which OpenCL 1.2 has",
                missing);
}

static const char *code_name(cl_int code) {
#define NAMED(code) [-(code)] = #code
    static const char *const names[] = {
        NAMED(CL_DEVICE_NOT_FOUND),
        NAMED(CL_DEVICE_NOT_AVAILABLE),
        NAMED(CL_COMPILER_NOT_AVAILABLE),
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
        NAMED(CL_OUT_OF_RESOURCES),
        NAMED(CL_OUT_OF_HOST_MEMORY),
        NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
        NAMED(CL_MEM_COPY_OVERLAP),
        NAMED(CL_BUILD_PROGRAM_FAILURE),
        NAMED(CL_MAP_FAILURE),
        NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        NAMED(CL_INVALID_VALUE),
        NAMED(CL_INVALID_DEVICE_TYPE),
        NAMED(CL_INVALID_PLATFORM),
        NAMED(CL_INVALID_DEVICE),
        NAMED(CL_INVALID_CONTEXT),
        NAMED(CL_INVALID_QUEUE_PROPERTIES),
        NAMED(CL_INVALID_COMMAND_QUEUE),
        NAMED(CL_INVALID_HOST_PTR),
        NAMED(CL_INVALID_MEM_OBJECT),
        NAMED(CL_INVALID_BINARY),
        NAMED(CL_INVALID_BUILD_OPTIONS),
        NAMED(CL_INVALID_PROGRAM),
        NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
        NAMED(CL_INVALID_KERNEL_NAME),
        NAMED(CL_INVALID_KERNEL_DEFINITION),
        NAMED(CL_INVALID_KERNEL),
        NAMED(CL_INVALID_ARG_INDEX),
        NAMED(CL_INVALID_ARG_VALUE),
        NAMED(CL_INVALID_ARG_SIZE),
        NAMED(CL_INVALID_KERNEL_ARGS),
        NAMED(CL_INVALID_WORK_DIMENSION),
        NAMED(CL_INVALID_WORK_GROUP_SIZE),
        NAMED(CL_INVALID_WORK_ITEM_SIZE),
        NAMED(CL_INVALID_GLOBAL_OFFSET),
        NAMED(CL_INVALID_EVENT_WAIT_LIST),
        NAMED(CL_INVALID_EVENT),
        NAMED(CL_INVALID_OPERATION),
        NAMED(CL_INVALID_BUFFER_SIZE),
        NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
        NAMED(CL_INVALID_PROPERTY),
    };

    const char *name = code < 0 && code > -(cl_int)COUNT_OF(names) ? names[-code] : NULL;
    return name ? name : "a code of the vendor's own";
}

static lw_status status_of(cl_int code) {
    switch (code) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE: return LW_ERROR_MEMORY;
    case CL_BUILD_PROGRAM_FAILURE: return LW_ERROR_COMPILE;
    case CL_INVALID_KERNEL_NAME: return LW_ERROR_ARGUMENT;
    case CL_DEVICE_NOT_AVAILABLE:
    case CL_COMPILER_NOT_AVAILABLE: return LW_ERROR_UNAVAILABLE;
    default: return LW_ERROR_DRIVER;
    }
}

lw_status opencl_check(cl_int code, const char *call, lw_driver_error *error) {
    if (code == CL_SUCCESS) return LW_OK;
    return FAIL(error, status_of(code), "%s failed with %s (%d)", call, code_name(code), code);
}
