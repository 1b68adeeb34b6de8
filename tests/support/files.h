// Files for tests, in a scratch folder that is the working directory while a test runs.
#ifndef LANEWISE_TESTS_FILES_H
#define LANEWISE_TESTS_FILES_H

#include "tests/support/harness.h"

int enter_scratch(void **state);
int leave_scratch(void **state);
#define FILE_TEST(name) FIXTURE_TEST(name, enter_scratch, leave_scratch)

void write_file(const char *path, const void *bytes, size_t size);

// A .npy file of this major version, whose header is `dict` with no padding.
void write_npy(const char *path, int version, const char *dict, const void *data, size_t size);

// The contents, with a zero after them, which the caller frees. `size` may be NULL.
char *read_file(const char *path, size_t *size);

void assert_file_holds(const char *path, const char *contents);

// Hidden ones too.
int count_entries(const char *folder);

#endif
