#include "tools/cli/files.h"

#include <string.h>
#include <unistd.h>

bool is_archive_path(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && strcmp(extension, ".npz") == 0;
}

const char *split_member(char *path) {
    char *extension = strstr(path, ".npz:");
    if (!extension || access(path, F_OK) == 0) return NULL;

    char *colon = strchr(extension, ':');
    *colon = '\0';
    return colon + 1;
}

lw_reader *open_reader(const char *path, const char *raw_dtype) {
    lw_dtype dtype = raw_dtype ? lw_dtype_find(raw_dtype) : LW_INFER;
    return lw_reader_open(strcmp(path, "-") == 0 ? "/dev/stdin" : path,
                          LW_OPTIONS(lw_reader_options, .raw_dtype = dtype));
}
