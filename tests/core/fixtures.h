// Short ways to make what the core's tests work on. A failure fails the test.
#ifndef LANEWISE_TESTS_CORE_FIXTURES_H
#define LANEWISE_TESTS_CORE_FIXTURES_H

#include "core/device/stream.h"
#include "core/program/launch.h"
#include "core/program/module_cache.h"
#include "tests/support/harness.h"

// Sets every 32-bit word of a buffer, or reads its first.
void fill_words(lw_buffer *buffer, int32_t word, lw_stream *stream);
int32_t first_word(lw_buffer *buffer, lw_stream *stream);

// A buffer on `device` whose words are queued to be set on `stream`.
lw_buffer *buffer_of_words(uint64_t size, int32_t word, lw_stream *stream);

// The kernel `name` of `source`, which follows the device's prelude and is its own key. This one
// does not fail the test.
lw_status kernel_of(lw_device *owner, const char *source, const char *name, kernel **out);

// Runs `work` on `count` threads at once, giving each its number, and checks that all succeed.
// cmocka's checks cannot be used on those threads.
void run_on_threads(int count, bool (*work)(int number));

// Fixtures that make and remove a private, empty folder, whose name is not ASCII and has a space.
int create_scratch(void **state);
int remove_scratch(void **state);

// The path of `name` in that folder, valid until the next call.
const char *scratch_path(const char *name);

#endif
