// Work in processes of its own, forked from a test that never opens a device.
#ifndef LANEWISE_TESTS_PROCESS_CHILDREN_H
#define LANEWISE_TESTS_PROCESS_CHILDREN_H

#include "tests/support/files.h"

#include <sys/types.h>

// A scratch folder, in which "cache" is the disk cache. Every kernel is compiled before it runs.
int enter_scratch_with_cache(void **state);
#define CACHE_TEST(name) FIXTURE_TEST(name, enter_scratch_with_cache, leave_scratch)

// The child opens `device`, does the work, and exits with its handles alive.
pid_t start_child(void (*work)(void));

// The child met every expectation. One that has called skip_child skips the test.
void assert_child_succeeds(pid_t child);
void in_child(void (*work)(void));

// For a child, in place of cmocka's checks.
#define EXPECT(condition) ((condition) ? (void)0 : fail_child(#condition, __FILE__, __LINE__))
_Noreturn void fail_child(const char *condition, const char *file, int line);
_Noreturn void skip_child(const char *reason);
bool failed_with(bool failed, lw_status status, const char *fragment);

// [2, 4] * 0.25 + 1234.5, which is pending and takes one kernel, and the reading of it.
lw_array *sample(void);
bool is_right(lw_array *result);

// The sample comes out right, by one compile or by one hit in the disk cache.
void compiles_sample(void);
void finds_sample_cached(void);

#endif
