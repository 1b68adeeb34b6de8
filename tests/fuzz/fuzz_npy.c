// A .npy file, which is described, loaded whole, and loaded in part.
#include "tests/fuzz/target.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void check_description(const char *path, const lw_array *whole) {
    lw_dtype dtype = LW_INFER;
    int32_t ndim = 0;
    int64_t shape[LW_MAX_DIMS];
    REQUIRE(lw_npy_describe(path, &dtype, &ndim, shape) == LW_OK);

    REQUIRE(dtype == lw_array_dtype(whole) && ndim == lw_array_ndim(whole));
    REQUIRE(memcmp(shape, lw_array_shape(whole), ndim * sizeof *shape) == 0);
}

static void check_later_rows(lw_device *device, const char *path, const lw_array *whole) {
    int64_t rows = lw_array_shape(whole)[0];
    LW_AUTO(lw_array) *part = lw_load_rows(device, path, rows / 2, rows - rows / 2);
    REQUIRE(part && lw_array_shape(part)[0] == rows - rows / 2);
}

void fuzz(lw_device *device, const char *input, size_t size) {
    int file = memfd_create("input", MFD_CLOEXEC);
    REQUIRE(write(file, input, size) == (ssize_t)size);

    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    LW_AUTO(lw_array) *whole = lw_load(device, path);
    if (is_made(whole)) {
        REQUIRE((size_t)lw_array_size(whole) <= size || input[0] == 'P');
        check_description(path, whole);
        if (lw_array_ndim(whole) > 0) check_later_rows(device, path, whole);
    }
    close(file);
}
