// A private folder for one compile, and the compiler's process in it.
#ifndef LANEWISE_BACKENDS_HOST_WORKSPACE_H
#define LANEWISE_BACKENDS_HOST_WORKSPACE_H

#include "backends/host/janitor.h"

#include <lanewise/driver.h>

#include <limits.h>

typedef struct workspace {
    char folder[PATH_MAX - 16];
    char source[PATH_MAX];
    char binary[PATH_MAX];
    char log[PATH_MAX];
    const char *const *environment;
    janitor janitor;
} workspace;

lw_status workspace_create(const lw_driver_source *source, workspace *space,
                           lw_driver_error *error);

// With whatever files the compiler has left in it.
void workspace_remove(const workspace *space);

// Runs `command`, a list that ends in NULL, and gives what it has written to `space->binary`. The
// source goes in on standard input, so that no path shows in the log or in the binary.
lw_status workspace_build(const workspace *space, const char *const *command,
                          const lw_driver_source *source, lw_driver_bytes *binary,
                          lw_driver_bytes *log, lw_driver_error *error);

#endif
