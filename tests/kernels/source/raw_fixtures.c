#include "tests/kernels/source/raw_fixtures.h"

#include <string.h>

lw_stream *stream;

int open_stream(void **state) {
    if (open_device(state) != 0) return -1;

    stream = lw_device_stream(device);
    return 0;
}

int close_stream(void **state) {
    lw_stream_release(stream);
    return close_device(state);
}

bool is_backend(const char *name) {
    return strncmp(lw_device_name(device), name, strlen(name)) == 0;
}

lw_kernel *kernel_of(const char *source, const lw_program_options *options) {
    LW_AUTO(lw_program) *program = lw_program_create(device, "test", source, options);
    lw_kernel *kernel = lw_program_kernel(program, "f", NULL);
    assert_made(kernel);
    return kernel;
}

int64_t kernel_property(const lw_kernel *kernel, const char *name) {
    int64_t value = 0;
    assert_ok(lw_kernel_property(kernel, name, &value));
    return value;
}

lw_buffer *zeroed(uint64_t size) {
    lw_buffer *buffer = lw_buffer_create(device, size);
    assert_ok(lw_buffer_fill(buffer, 0, &(uint8_t){0}, 1, size, stream));
    return buffer;
}

lw_buffer *holding(const void *elements, uint64_t size) {
    lw_buffer *buffer = lw_buffer_create(device, size);
    assert_ok(lw_buffer_write(buffer, 0, elements, size, stream));
    return buffer;
}

void check_buffer(lw_buffer *buffer, __attribute__((unused)) const void *expected, size_t size,
                  const char *file, int line) {
    void *found = scratch(1, size);
    check_succeeded(lw_buffer_read(buffer, 0, found, size, stream) == LW_OK, file, line);
#ifndef COMPILE_ONLY
    _assert_memory_equal(found, expected, size, file, line);
#endif
}
