#include "backends/cuda/symbols.h"

#include "backends/plugin.h"

#include <dlfcn.h>
#include <pthread.h>

cuda_functions cuda;

static lw_status start_status;
static lw_driver_error start_error;

static void *optional_function(PFN_cuGetProcAddress_v12000 look_up, const char *name, int version) {
    void *address = NULL;
    CUresult code = look_up(name, &address, version, CU_GET_PROC_ADDRESS_DEFAULT, NULL);
    return code == CUDA_SUCCESS ? address : NULL;
}

static lw_status load_functions(lw_driver_error *error) {
#define SYMBOL(name, version) {#name, version, &cuda.name},
    static const struct {
        const char *name;
        int version;
        void *field;
    } symbols[] = {CUDA_FUNCTIONS(SYMBOL)};

    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL(error, LW_ERROR_UNAVAILABLE, "NVIDIA's driver is missing: %s", dlerror());

    // dlsym of any other name would give that function's oldest signature.
    PFN_cuGetProcAddress_v12000 look_up = dlsym(library, "cuGetProcAddress_v2");
    if (!look_up)
        return FAIL(error, LW_ERROR_UNAVAILABLE,
                    "libcuda.so.1 is older than CUDA 12.0: driver 525 or later is needed");

    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        void *address = NULL;
        CUdriverProcAddressQueryResult found = CU_GET_PROC_ADDRESS_SUCCESS;
        CUresult code = look_up(symbols[i].name, &address, symbols[i].version,
                                CU_GET_PROC_ADDRESS_DEFAULT, &found);
        if (code == CUDA_ERROR_STUB_LIBRARY)
            return FAIL(error, LW_ERROR_UNAVAILABLE,
                        "libcuda.so.1 is the toolkit's stub, not a driver");
        if (code != CUDA_SUCCESS || !address)
            return FAIL(error, LW_ERROR_UNAVAILABLE,
                        "cuGetProcAddress found no %s of version %d (code %d)", symbols[i].name,
                        symbols[i].version, (int)code);
        memcpy(symbols[i].field, &address, sizeof address);
    }

    cuda.cuCtxRecordEvent = optional_function(look_up, "cuCtxRecordEvent", 12050);
    cuda.cuCtxWaitEvent = optional_function(look_up, "cuCtxWaitEvent", 12050);

    // An older driver might answer with the older function of this name.
    int version = 0;
    if (cuda.cuDriverGetVersion(&version) == CUDA_SUCCESS && version >= 12030)
        cuda.add_marked_edges = optional_function(look_up, "cuGraphAddDependencies", 12030);
    return LW_OK;
}

static void start_once(void) {
    start_status = load_functions(&start_error);
    if (start_status == LW_OK && CALL(&start_error, cuInit, 0) != LW_OK)
        start_status = LW_ERROR_UNAVAILABLE;
}

lw_status cuda_start(lw_driver_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);

    if (start_status != LW_OK) *error = start_error;
    return start_status;
}

static lw_status status_of(CUresult code) {
    switch (code) {
    case CUDA_ERROR_OUT_OF_MEMORY: return LW_ERROR_MEMORY;
    case CUDA_ERROR_NOT_FOUND: return LW_ERROR_ARGUMENT;
    case CUDA_ERROR_INVALID_DEVICE:
    case CUDA_ERROR_DEVICE_UNAVAILABLE: return LW_ERROR_UNAVAILABLE;
    default: return LW_ERROR_DRIVER;
    }
}

lw_status cuda_failure(CUresult code, const char *call, lw_driver_error *error) {
    const char *name = NULL;
    if (cuda.cuGetErrorName(code, &name) != CUDA_SUCCESS || !name) name = "an unknown code";
    return FAIL(error, status_of(code), "%s failed with %s (%d)", call, name, (int)code);
}
