// A .npz file in memory, each of whose arrays is described, loaded whole, and loaded in part.
#include "tests/fuzz/target.h"

#include <stdio.h>
#include <string.h>

typedef struct memory {
    const char *bytes;
    int64_t size, position;
} memory;

static int64_t read_memory(void *context, void *buffer, uint64_t size) {
    memory *file = context;
    if (file->position >= file->size) return 0;

    int64_t left = file->size - file->position;
    int64_t count = size < (uint64_t)left ? (int64_t)size : left;
    memcpy(buffer, file->bytes + file->position, count);
    file->position += count;
    return count;
}

static int64_t seek_memory(void *context, int64_t offset, int32_t whence) {
    memory *file = context;
    offset += whence == SEEK_END ? file->size : whence == SEEK_CUR ? file->position : 0;
    REQUIRE(offset >= 0);
    return file->position = offset;
}

static void check_array(lw_device *device, lw_reader *reader, const char *name) {
    LW_AUTO(lw_array) *whole = lw_reader_load(device, reader, name);
    if (!is_made(whole)) return;

    lw_dtype dtype = LW_INFER;
    int32_t ndim = 0;
    int64_t shape[LW_MAX_DIMS];
    REQUIRE(lw_reader_describe(reader, name, &dtype, &ndim, shape) == LW_OK);
    REQUIRE(dtype == lw_array_dtype(whole) && ndim == lw_array_ndim(whole));
    REQUIRE(memcmp(shape, lw_array_shape(whole), ndim * sizeof *shape) == 0);
    if (ndim == 0) return;

    LW_AUTO(lw_array) *part = lw_reader_load_rows(device, reader, name, shape[0] / 3, shape[0] / 3);
    REQUIRE(is_made(part) || lw_array_size(whole) > 1 << 10); // Both may not fit the device.
}

void fuzz(lw_device *device, const char *input, size_t size) {
    memory file = {input, (int64_t)size};
    LW_AUTO(lw_reader) *reader = lw_reader_open_io(
        LW_OPTIONS(lw_io, .context = &file, .read = read_memory, .seek = seek_memory),
        LW_OPTIONS(lw_reader_options, .raw_dtype = LW_BFLOAT16));
    if (!is_made(reader)) return;

    for (int64_t i = 0; i < lw_reader_count(reader); i++)
        check_array(device, reader, lw_reader_name(reader, i));
}
