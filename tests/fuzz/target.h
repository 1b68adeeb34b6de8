// What the fuzz targets share. Each defines `fuzz`, and the sanitizers and REQUIRE judge it.
#ifndef LANEWISE_TESTS_FUZZ_TARGET_H
#define LANEWISE_TESTS_FUZZ_TARGET_H

#include <lanewise/lanewise.h>

#include <stdbool.h>
#include <stddef.h>

// `input` has a zero after its `size` bytes. `device` is a fresh idle one, with little memory.
void fuzz(lw_device *device, const char *input, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : report_broken(#condition, __FILE__, __LINE__))
_Noreturn void report_broken(const char *condition, const char *file, int line);

// Whether a call has made its handle. If not, it must have left an error, which is cleared.
bool is_made(const void *handle);

// The struct dtype `pair`, of a float32 `a` and three int16 `b`.
lw_dtype pair_dtype(void);

#endif
