// Leaves out of a file of device code the definitions that a program does not need. A definition
// has `NAME(its name)` on its first line, ends there or at the next line that starts with "}", and
// uses only earlier ones. Callers are any text that spells their names in the same way.
#ifndef LANEWISE_KERNELS_SOURCE_PRUNE_H
#define LANEWISE_KERNELS_SOURCE_PRUNE_H

#include "core/base/text.h"

typedef struct definition {
    const char *start; // Of the comment above it, if it has one. NULL if there is no definition.
    const char *end;
    char name[64]; // As "NAME(sqrt)".
} definition;

definition first_definition(const char *source);

// Adds to `callers` the text of the definitions that they lead to.
void follow_calls(const char *source, text *callers);

// Follows the calls, and adds `source` without the other definitions.
void add_pruned(const char *source, text *callers, text *out);

#endif
