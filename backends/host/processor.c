#include "backends/host/processor.h"

#include "backends/plugin.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/utsname.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// The lines of /proc/cpuinfo, over all architectures, that say what code may use.
static const char *const telling_lines[] = {
    "vendor_id", "cpu family", "model", "flags", "Features", "CPU ", "isa", "cpu\t",
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void take_line(processor *facts, char *line) {
    line[strcspn(line, "\n")] = '\0';

    const char *separator = strstr(line, ": ");
    if (separator && starts_with(line, "model name"))
        snprintf(facts->model, sizeof facts->model, "%s", separator + 2);

    for (size_t i = 0; i < COUNT_OF(telling_lines); i++)
        if (starts_with(line, telling_lines[i]))
            facts->features_hash = XXH64(line, strlen(line), facts->features_hash);
}

// An empty line ends the first processor's entry, and the others are slow to read.
static void take_first_entry(processor *facts, FILE *file) {
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 1) take_line(facts, line);
    free(line);
}

lw_status processor_describe(processor *out, lw_driver_error *error) {
    struct utsname system = {0};
    uname(&system);
    *out = (processor){0};
    snprintf(out->model, sizeof out->model, "%s processor", system.machine);

    errno = 0;
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (file) take_first_entry(out, file);

    // A part of the features could be that of another processor, whose code would not run here.
    bool is_cut_short = errno == ENOMEM;
    if (file) fclose(file);
    return is_cut_short ? OUT_OF_HOST_MEMORY(error) : LW_OK;
}
