#include "kernels/source/prune.h"

#include <stdio.h>
#include <string.h>

static const char *start_of_line(const char *source, const char *at) {
    while (at > source && at[-1] != '\n') at--;
    return at;
}

static const char *start_of_comment(const char *source, const char *line) {
    while (line > source && *start_of_line(source, line - 1) == '/')
        line = start_of_line(source, line - 1);
    return line;
}

definition first_definition(const char *source) {
    const char *name = strstr(source, "NAME(");
    while (name && strchr("/}", *start_of_line(source, name))) name = strstr(name + 1, "NAME(");
    if (!name) return (definition){0};

    const char *line_end = name + strcspn(name, "\n");
    const char *last_brace = line_end[-1] == '}' ? line_end - 1 : strstr(name, "\n}") + 1;
    definition found = {start_of_comment(source, start_of_line(source, name)),
                        strchr(last_brace, '\n') + 1};
    (void)snprintf(found.name, sizeof found.name, "%.*s", (int)strcspn(name, ")") + 1, name);
    return found;
}

// From the last definition to the first, so that each is judged after all that could call it.
void follow_calls(const char *source, text *callers) {
    definition first = first_definition(source);
    if (!first.start) return;

    follow_calls(first.end, callers);
    if (strstr(text_string(callers), first.name))
        text_add_bytes(callers, first.start, (size_t)(first.end - first.start));
}

void add_pruned(const char *source, text *callers, text *out) {
    follow_calls(source, callers);
    out->failed |= callers->failed;

    for (definition next = first_definition(source); next.start; next = first_definition(source)) {
        bool is_needed = strstr(text_string(callers), next.name);
        text_add_bytes(out, source, (size_t)((is_needed ? next.end : next.start) - source));
        source = next.end;
    }
    text_add(out, source);
}
