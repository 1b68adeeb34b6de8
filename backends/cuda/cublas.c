#include "backends/cuda/cublas.h"

#include "backends/cuda/symbols.h"
#include "backends/cuda/toolkit.h"
#include "backends/plugin.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

cublas_functions cublas;

static bool is_loaded;
static atomic_bool has_ended;

static void note_end(void) {
    has_ended = true;
}

static void load_once(void) {
#define SYMBOL(result, name, ...) {#name, &cublas.name},
    static const wanted_symbol symbols[] = {CUBLAS_FUNCTIONS(SYMBOL)};

    int driver_version = 0;
    cuda.cuDriverGetVersion(&driver_version);

    for (int major = driver_version / 1000; major >= OLDEST_MAJOR && !is_loaded; major--)
        is_loaded = find_symbols(toolkit_open("cublas", major), COUNT_OF(symbols), symbols) == NULL;

    // Handlers run in reverse: this one, then the library's, then the application's earlier ones.
    if (is_loaded) atexit(note_end);
}

lw_status cublas_load(lw_driver_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);

    return is_loaded ? LW_OK : FAIL(error, LW_ERROR_UNSUPPORTED, "no usable cuBLAS was found");
}

bool cublas_has_ended(void) {
    return has_ended;
}

static lw_status status_of(unsigned code) {
    switch (code) {
    case BLAS_STATUS_ALLOC_FAILED: return LW_ERROR_MEMORY;
    case BLAS_STATUS_ARCH_MISMATCH:
    case BLAS_STATUS_NOT_SUPPORTED: return LW_ERROR_UNSUPPORTED;
    default: return LW_ERROR_DRIVER;
    }
}

lw_status cublas_check(unsigned code, const char *call, lw_driver_error *error) {
    if (code == BLAS_STATUS_SUCCESS) return LW_OK;
    return FAIL(error, status_of(code), "%s failed with %s (%u)", call,
                cublas.cublasGetStatusName(code), code);
}
