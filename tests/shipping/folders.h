// Looking at and tampering with saved kernels.
#ifndef LANEWISE_TESTS_SHIPPING_FOLDERS_H
#define LANEWISE_TESTS_SHIPPING_FOLDERS_H

#include "tests/support/files.h"

#include <sys/stat.h>

// Calls `visit` for each path that matches the pattern, of which there must be some.
void for_each_path(const char *pattern, void (*visit)(const char *path));

size_t count_paths(const char *pattern);

void set_modes(const char *pattern, mode_t mode);

void remove_file(const char *path);

// Flips a bit in the middle of the file, or flips it back.
void flip_a_bit(const char *path);

#endif
