// What the longer examples share: shorthands for lists of arrays, and a command line of NAME=VALUE.
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <lanewise/lanewise.h>

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(list) ((int32_t)(sizeof(list) / sizeof *(list)))

// lw_eval with the variables' own names: `EVAL(device, "x + y", x, state->y)`.
#define EVAL(device, formula, ...)                                                                 \
    eval_by_name(device, formula, (char[]){#__VA_ARGS__}, LW_ARRAYS(__VA_ARGS__))

static inline lw_array *eval_by_name(lw_device *device, const char *formula, char *list,
                                     int32_t count, lw_array *const *arrays) {
    const char *names[LW_MAX_ARITY];
    for (int32_t i = 0; i < count; i++) {
        char *end = list + strcspn(list, ","), *name = end;
        while (name > list && (isalnum(name[-1]) || name[-1] == '_')) name--;

        names[i] = name;
        *end = '\0';
        list = end + 1;
    }
    return lw_eval(device, formula, count, names, arrays);
}

// Makes a variable own `array` in place of what it held.
static inline void replace(lw_array **variable, lw_array *array) {
    lw_array_release(*variable);
    *variable = array;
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

static inline int64_t counter(lw_device *device, const char *name) {
    int64_t value = -1;
    return lw_device_counter(device, name, &value) == LW_OK ? value : -1;
}

// Prints the library's last error, and gives the exit status.
static inline int fail(void) {
    fprintf(stderr, "%s\n", lw_error_message());
    return 1;
}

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

#endif
