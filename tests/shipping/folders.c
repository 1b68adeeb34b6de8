#include "tests/shipping/folders.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

void for_each_path(const char *pattern, void (*visit)(const char *path)) {
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) visit(found.gl_pathv[i]);
    globfree(&found);
}

size_t count_paths(const char *pattern) {
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0) return 0;

    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static mode_t wanted_mode;

static void set_mode(const char *path) {
    assert_int_equal(chmod(path, wanted_mode), 0);
}

void set_modes(const char *pattern, mode_t mode) {
    wanted_mode = mode;
    for_each_path(pattern, set_mode);
}

void remove_file(const char *path) {
    assert_int_equal(unlink(path), 0);
}

void flip_a_bit(const char *path) {
    size_t size = 0;
    char *contents = read_file(path, &size);
    contents[size / 2] ^= 1;
    write_file(path, contents, size);
    free(contents);
}
