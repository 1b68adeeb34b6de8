#include "backends/cuda/linalg/cusolver.h"

#include "backends/cuda/toolkit.h"
#include "backends/plugin.h"

// `first` is the offset of the routines of float32, which are a `type`.
#define ROUTINE_SYMBOLS(prefix, first, type, name, complex_name)                                   \
    {prefix "S" #name, (first) + offsetof(type, name)},                                            \
        {prefix "D" #name, (first) + sizeof(type) + offsetof(type, name)},                         \
        {prefix "C" #complex_name, (first) + 2 * sizeof(type) + offsetof(type, name)},             \
        {prefix "Z" #complex_name, (first) + 3 * sizeof(type) + offsetof(type, name)},

#define SOLVER_SYMBOL(name, ...) {#name, offsetof(cusolver_functions, name)},
#define NEWER_SYMBOL(name, ...) {#name, offsetof(newer_cusolver_functions, name)},
#define SOLVER_SYMBOLS(name, complex_name, ...)                                                    \
    ROUTINE_SYMBOLS("cusolverDn", offsetof(cusolver_functions, of_dtype), cusolver_routines, name, \
                    complex_name)
#define BLAS_SYMBOLS(name, complex_name, ...)                                                      \
    ROUTINE_SYMBOLS("cublas", 0, cublas_routines, name, complex_name)

static const toolkit_symbol solver_symbols[] = {CUSOLVER_FUNCTIONS(SOLVER_SYMBOL)
                                                    CUSOLVER_ROUTINES(SOLVER_SYMBOLS, void, void)};
static const toolkit_symbol newer_symbols[] = {NEWER_CUSOLVER_FUNCTIONS(NEWER_SYMBOL)};
static const toolkit_symbol blas_symbols[] = {CUBLAS_ROUTINES(BLAS_SYMBOLS, void, void)};

static toolkit_library solver = {"cusolver", .lag = 1, solver_symbols, COUNT_OF(solver_symbols)};
static toolkit_library newer = {"cusolver", .lag = 1, newer_symbols, COUNT_OF(newer_symbols)};
static toolkit_library blas = {"cublas", .lag = 0, blas_symbols, COUNT_OF(blas_symbols)};

lw_status cusolver_find(const struct listed_device *device, solver_libraries *out,
                        lw_driver_error *error) {
    out->cublas = toolkit_find(&blas, device);
    out->cusolver = out->cublas ? toolkit_find(&solver, device) : NULL;
    if (!out->cusolver) {
        return FAIL(error, LW_ERROR_UNSUPPORTED,
                    "no usable cuSOLVER was found: install the CUDA Toolkit, or for "
                    "Python lanewise[cuda]");
    }

    out->newer = toolkit_find(&newer, device);
    if (out->newer && out->newer->cusolverDnCreate != out->cusolver->cusolverDnCreate)
        out->newer = NULL;
    return LW_OK;
}

static lw_status status_of(unsigned code) {
    switch (code) {
    case SOLVER_STATUS_ALLOC_FAILED: return LW_ERROR_MEMORY;
    case SOLVER_STATUS_ARCH_MISMATCH:
    case SOLVER_STATUS_NOT_SUPPORTED: return LW_ERROR_UNSUPPORTED;
    default: return LW_ERROR_DRIVER;
    }
}

lw_status cusolver_check(unsigned code, const char *call, lw_driver_error *error) {
    if (code == SOLVER_STATUS_SUCCESS) return LW_OK;
    return FAIL(error, status_of(code), "%s failed with the cusolverStatus_t %u", call, code);
}
