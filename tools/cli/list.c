// lanewise list: the arrays in a file.
#include "tools/cli/files.h"
#include "tools/cli/print_array.h"

#include <stdio.h>
#include <string.h>

static void print_entry(lw_reader *reader, const char *name) {
    if (lw_reader_is_archive(reader)) printf("%s: ", name);

    lw_dtype dtype;
    int32_t ndim;
    int64_t shape[LW_MAX_DIMS];
    if (lw_reader_describe(reader, name, &dtype, &ndim, shape) == LW_OK)
        print_description(dtype, ndim, shape);
    else
        puts(library_failure());
}

static exit_code run_list(int count, char **arguments) {
    const char *path = NULL, *raw_dtype = NULL;
    for (int i = 0; i < count; i++) {
        if (strcmp(arguments[i], "--raw-dtype") == 0 && i + 1 < count)
            raw_dtype = arguments[++i];
        else if (path || strncmp(arguments[i], "--", 2) == 0)
            return report_usage(&list_command, "cannot take \"%s\"", arguments[i]);
        else
            path = arguments[i];
    }
    if (!path) return report_usage(&list_command, "a file is missing");

    LW_AUTO(lw_reader) *reader = open_reader(path, raw_dtype);
    if (!reader) return report_library_failure();

    for (int64_t i = 0; i < lw_reader_count(reader); i++)
        print_entry(reader, lw_reader_name(reader, i));
    return EXIT_OK;
}

const command list_command = {
    .name = "list",
    .arguments = "FILE [--raw-dtype DTYPE]",
    .help = "Prints the name, the shape and the dtype of each array in a .npz or .npy file.\n\n"
            "  --raw-dtype DTYPE   the dtype of what is saved as raw bytes, such as bfloat16",
    .run = run_list,
};
