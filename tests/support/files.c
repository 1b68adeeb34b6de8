#include "tests/support/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch[PATH_MAX];
static int earlier_folder;

int enter_scratch(__attribute__((unused)) void **state) {
    const char *parent = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/lanewise ü 数-XXXXXX", parent ? parent : "/tmp");

    earlier_folder = open(".", O_PATH | O_CLOEXEC);
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *facts,
                        __attribute__((unused)) int type, __attribute__((unused)) struct FTW *at) {
    return remove(path);
}

int leave_scratch(__attribute__((unused)) void **state) {
    if (fchdir(earlier_folder) != 0) return -1;

    close(earlier_folder);
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_npy(const char *path, int version, const char *dict, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);

    uint32_t length = strlen(dict) + 1;
    fprintf(file, "\x93NUMPY%c%c", version, 0);
    fwrite(&length, version == 1 ? 2 : 4, 1, file);
    fprintf(file, "%s\n", dict);
    fwrite(data, 1, size, file);
    assert_int_equal(fclose(file), 0);
}

char *read_file(const char *path, size_t *size) {
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);

    char *contents = calloc(facts.st_size + 1, 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(contents, 1, facts.st_size, file), facts.st_size);
    fclose(file);

    if (size) *size = facts.st_size;
    return contents;
}

void assert_file_holds(const char *path, const char *contents) {
    char *found = read_file(path, NULL);
    assert_string_equal(found, contents);
    free(found);
}

int count_entries(const char *folder) {
    DIR *entries = opendir(folder);
    assert_non_null(entries);

    int count = 0;
    for (struct dirent *entry = readdir(entries); entry; entry = readdir(entries))
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(entries);
    return count;
}
