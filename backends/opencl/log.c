#include "backends/opencl/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char unnamed[] = "<kernel>:";
static const char directive[] = "#line ";

typedef struct location {
    const char *name; // NULL before the first directive that gives one.
    int name_length;
    long line;
} location;

static const char *next_line(const char *text) {
    const char *end = strchrnul(text, '\n');
    return *end ? end + 1 : end;
}

// The number after `prefix`, or 0 if `text` does not start so. `rest` is what follows it.
static long number_after(const char *prefix, const char *text, char **rest) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? strtol(text + length, rest, 10) : 0;
}

static location location_of(const char *source, long physical_line) {
    location found = {.line = 1};
    for (long passed = 1; passed < physical_line && *source; passed++) {
        char *rest = NULL;
        long stated = number_after(directive, source, &rest);
        found.line = stated > 0 ? stated : found.line + 1;

        if (stated > 0 && strncmp(rest, " \"", 2) == 0) {
            found.name = rest + 2;
            found.name_length = (int)strcspn(found.name, "\"\n");
        }
        source = next_line(source);
    }
    return found;
}

static void translate_line(const char *line, const char *source, FILE *out) {
    char *rest = NULL;
    long physical_line = number_after(unnamed, line, &rest);
    location found = physical_line > 0 ? location_of(source, physical_line) : (location){0};
    if (found.name) {
        fprintf(out, "%.*s:%ld", found.name_length, found.name, found.line);
        line = rest;
    }

    fwrite(line, 1, (size_t)(next_line(line) - line), out);
}

char *log_translate(const char *log, const char *source) {
    char *translated = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&translated, &size);
    if (!out) return NULL;

    for (; *log; log = next_line(log)) translate_line(log, source, out);
    fclose(out);
    return translated;
}
