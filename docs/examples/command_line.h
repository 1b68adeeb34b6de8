// The command line of the longer examples: arguments NAME=VALUE, the folders that they name, and
// the exit status.
#ifndef COMMAND_LINE_H
#define COMMAND_LINE_H

#include <lanewise/lanewise.h>

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A number that is at least `least`, or else a text. A list ends with an option that has no name.
typedef struct option {
    const char *name;
    int64_t *number;
    int64_t least;
    const char **text;
} option;

static inline bool read_option(const char *argument, const option *o) {
    size_t length = strlen(o->name);
    if (strncmp(argument, o->name, length) != 0 || argument[length] != '=') return false;

    const char *value = argument + length + 1;
    if (o->text) {
        *o->text = value;
        return true;
    }

    char *end;
    int64_t number = strtoll(value, &end, 10);
    if (end == value || *end || number < o->least) return false;
    *o->number = number;
    return true;
}

// Prints the usage if an argument fits no option.
static inline bool read_options(int count, char **arguments, const option *options) {
    for (char **argument = arguments + 1; argument < arguments + count; argument++) {
        const option *o = options;
        while (o->name && !read_option(*argument, o)) o++;
        if (o->name) continue;

        fprintf(stderr, "cannot take %s\nusage: %s", *argument, arguments[0]);
        for (o = options; o->name; o++)
            if (o->text)
                fprintf(stderr, " [%s=TEXT]", o->name);
            else
                fprintf(stderr, " [%s=%" PRId64 "]", o->name, *o->number);
        fprintf(stderr, "\n");
        return false;
    }
    return true;
}

static inline lw_array *load_from(lw_device *device, const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.npy", folder, name);
    return lw_load(device, path);
}

// Without a folder, nothing is saved.
static inline lw_status save_in(const char *folder, const char *name, lw_array *array) {
    if (!folder) return LW_OK;

    char path[4096];
    snprintf(path, sizeof path, "%s/%s.npy", folder, name);
    return lw_save(array, path);
}

// Prints the last error after a failure.
static inline int exit_status(lw_status status) {
    if (status != LW_OK) fprintf(stderr, "%s\n", lw_error_message());
    return status != LW_OK;
}

#endif
