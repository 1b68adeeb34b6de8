// Short ways for tests to build, launch and check raw kernels.
//
// With COMPILE_ONLY, for the mock CUDA driver, kernels compile but do nothing, and what they would
// have written is not compared.
#ifndef LANEWISE_TESTS_KERNELS_SOURCE_RAW_FIXTURES_H
#define LANEWISE_TESTS_KERNELS_SOURCE_RAW_FIXTURES_H

#include "tests/support/arrays.h"

// The stream of `device`, while a group that uses these fixtures runs.
extern lw_stream *stream;
int open_stream(void **state);
int close_stream(void **state);

bool is_backend(const char *name);

// The kernel `f` of a portable source.
lw_kernel *kernel_of(const char *source, const lw_program_options *options);

int64_t kernel_property(const lw_kernel *kernel, const char *name);

#define GRID(count, threads) LW_OPTIONS(lw_grid, .groups = {count}, .group_size = {threads})
#define WITH(...) LIST(lw_argument, __VA_ARGS__)
#define INT32(number) LW_VALUE(LW_INT32, &(int32_t){number})

lw_buffer *zeroed(uint64_t size);
lw_buffer *holding(const void *elements, uint64_t size);
#define HOLDING(type, ...) holding((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

// The buffer starts with these bytes.
void check_buffer(lw_buffer *buffer, const void *expected, size_t size, const char *file, int line);
#define assert_holds_at(buffer, expected, size)                                                    \
    check_buffer(buffer, expected, size, __FILE__, __LINE__)
#define assert_holds(buffer, type, ...)                                                            \
    assert_holds_at(buffer, ((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}))

#endif
