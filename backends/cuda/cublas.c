#include "backends/cuda/cublas.h"

#include "backends/cuda/devices.h"
#include "backends/cuda/toolkit.h"
#include "backends/plugin.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

// cuBLAS 13 has no code for GPUs before sm_75.
enum { MAJOR_FOR_TURING = 13, TURING = 75 };

enum { MAX_MAJORS = 32 };

// One for each major version, as GPUs of different ages may need different ones.
static struct {
    cublas_functions functions;
    bool was_tried, is_loaded;
} libraries[MAX_MAJORS];
static pthread_mutex_t libraries_lock = PTHREAD_MUTEX_INITIALIZER;

static atomic_bool has_ended;

static void note_end(void) {
    has_ended = true;
}

static bool load(int major, cublas_functions *out) {
#define SYMBOL(result, name, ...) {#name, &out->name},
    const wanted_symbol symbols[] = {CUBLAS_FUNCTIONS(SYMBOL)};
    if (find_symbols(toolkit_open("cublas", major), COUNT_OF(symbols), symbols)) return false;

    // Handlers run in reverse: this one, then the library's, then the application's earlier ones.
    atexit(note_end);
    return true;
}

static const cublas_functions *library_of(int major) {
    if (major >= MAX_MAJORS) return NULL;

    pthread_mutex_lock(&libraries_lock);
    if (!libraries[major].was_tried)
        libraries[major].is_loaded = load(major, &libraries[major].functions);
    libraries[major].was_tried = true;
    bool is_loaded = libraries[major].is_loaded;
    pthread_mutex_unlock(&libraries_lock);

    return is_loaded ? &libraries[major].functions : NULL;
}

lw_status cublas_find(const listed_device *device, const cublas_functions **out,
                      lw_driver_error *error) {
    int newest =
        device->architecture < TURING ? MAJOR_FOR_TURING - 1 : device->driver_version / 1000;

    *out = library_of(device->tool.major);
    for (int major = newest; major >= OLDEST_MAJOR && !*out; major--) *out = library_of(major);
    return *out ? LW_OK : FAIL(error, LW_ERROR_UNSUPPORTED, "no usable cuBLAS was found");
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

lw_status cublas_check(const cublas_functions *cublas, unsigned code, const char *call,
                       lw_driver_error *error) {
    if (code == BLAS_STATUS_SUCCESS) return LW_OK;
    return FAIL(error, status_of(code), "%s failed with %s (%u)", call,
                cublas->cublasGetStatusName(code), code);
}
