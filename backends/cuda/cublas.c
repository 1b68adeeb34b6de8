#include "backends/cuda/cublas.h"

#include "backends/cuda/toolkit.h"
#include "backends/plugin.h"

#define SYMBOL(result, name, ...) {#name, offsetof(cublas_functions, name)},
static const toolkit_symbol symbols[] = {CUBLAS_FUNCTIONS(SYMBOL)};
static toolkit_library library = {"cublas", .lag = 0, symbols, COUNT_OF(symbols)};

lw_status cublas_find(const struct listed_device *device, const cublas_functions **out,
                      lw_driver_error *error) {
    *out = toolkit_find(&library, device);
    return *out ? LW_OK : FAIL(error, LW_ERROR_UNSUPPORTED, "no usable cuBLAS was found");
}

static lw_status status_of(unsigned code) {
    switch (code) {
    case BLAS_STATUS_ALLOC_FAILED: return LW_ERROR_MEMORY;
    case BLAS_STATUS_ARCH_MISMATCH:
    case BLAS_STATUS_NOT_SUPPORTED: return LW_ERROR_UNSUPPORTED;
    default: return LW_ERROR_DRIVER;
    }
}

lw_status cublas_check(const cublas_functions *cublas, unsigned code, const char *call,
                       lw_driver_error *error) {
    if (code == BLAS_STATUS_SUCCESS) return LW_OK;
    return FAIL(error, status_of(code), "%s failed with %s (%u)", call,
                cublas->cublasGetStatusName(code), code);
}
