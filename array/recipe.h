// The library's own snippets: functions that it would otherwise ask its users to write.
#ifndef LANEWISE_ARRAY_RECIPE_H
#define LANEWISE_ARRAY_RECIPE_H

#include <lanewise/function.h>

// Has a snippet know `dtype` as `name`.
typedef struct alias {
    const char *name;
    lw_dtype dtype;
} alias;

enum { MAX_ALIASES = 6 };

// The function `name` of `source`, an embedded file, after a typedef for each of `aliases`, whose
// list ends with a zeroed one. It is read once, and needs no release. `source` and `name` are told
// apart by their addresses. recipe_loops.py must list it with these aliases, or a CPU will need a
// compiler for it.
lw_function *recipe_function(const char *source, const char *name, const alias *aliases);

// The same for a source that follows `preface`, which is one too and may be shared.
lw_function *recipe_after(const char *preface, const char *source, const char *name,
                          const alias *aliases);

// `RECIPE(welford_text, "merge", {"T", LW_FLOAT32}, {"state", moments})`
#define RECIPE(source, name, ...) recipe_function(source, name, (const alias[]){__VA_ARGS__, {0}})

// For tests: the functions that have been asked for, from number 0 on, and then NULL.
lw_function *recipe_used(int32_t number);

#endif
