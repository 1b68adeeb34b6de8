// Opening the files that a command line names.
#ifndef LANEWISE_TOOLS_CLI_FILES_H
#define LANEWISE_TOOLS_CLI_FILES_H

#include "tools/command.h"

bool is_archive_path(const char *path);

// Cuts FILE.npz:NAME in two, and gives the name. NULL for any other path, or one that exists.
const char *split_member(char *path);

// "-" is standard input. `raw_dtype` is the name of one, or NULL.
lw_reader *open_reader(const char *path, const char *raw_dtype);

#endif
