#include "kernels/ir/function.h"

#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>

#define BUILTIN_ROW(name, arity, rule) {#name, BUILTIN_##name, arity, rule},
static lw_function builtins[] = {EACH_BUILTIN(BUILTIN_ROW)};

lw_function *builtin_function(builtin which) {
    return &builtins[which];
}

int32_t lw_builtin_count(void) {
    return BUILTIN_COUNT;
}

const char *lw_builtin_name(int32_t index) {
    ENTER();
    if (index < 0 || index >= BUILTIN_COUNT)
        return FAIL_NULL(LW_ERROR_INDEX, "there are %d built-in functions, so none has number %d",
                         BUILTIN_COUNT, index);

    return builtins[index].name;
}

lw_function *lw_function_find(const char *name) {
    ENTER();
    if (!name) return FAIL_NULL(LW_ERROR_ARGUMENT, "the name is NULL");

    for (int which = 0; which < BUILTIN_COUNT; which++)
        if (strcmp(builtins[which].name, name) == 0) return &builtins[which];
    return FAIL_NULL(LW_ERROR_ARGUMENT, "there is no built-in function \"%s\"", name);
}

static lw_function *read_function(const char *name, const char *source, int32_t struct_count,
                                  const lw_dtype *structs, bool is_guarded) {
    struct {
        lw_function function;
        snippet snippet;
    } *made = allocate(sizeof *made);
    if (!made) return NULL;

    if (snippet_parse(name, source, struct_count, structs, is_guarded, &made->snippet) != LW_OK) {
        free(made);
        return NULL;
    }

    made->function = (lw_function){
        .name = made->snippet.name,
        .arity = made->snippet.arity,
        .fingerprint = made->snippet.fingerprint,
        .snippet = &made->snippet,
        .references = 1,
    };
    return &made->function;
}

lw_function *lw_function_create(const char *name, const char *source, int32_t struct_count,
                                const lw_dtype *structs) {
    ENTER();
    return read_function(name, source, struct_count, structs, true);
}

lw_function *unguarded_function(const char *name, const char *source, int32_t struct_count,
                                const lw_dtype *structs) {
    return read_function(name, source, struct_count, structs, false);
}

lw_function *lw_function_retain(lw_function *function) {
    if (function && !is_builtin(function)) reference_add(&function->references);
    return function;
}

void lw_function_release(lw_function *function) {
    if (!function || is_builtin(function) || !reference_drop(&function->references)) return;

    if (function->snippet) snippet_free(function->snippet);
    lw_function_release(function->lifted);
    free(function);
}

int32_t lw_function_arity(const lw_function *function) {
    ENTER();
    if (function) return function->arity;

    fail_earlier();
    return -1;
}

lw_dtype lw_function_dtype(const lw_function *function) {
    ENTER();
    if (!function) return fail_earlier(), LW_DTYPE_FAILED;

    return function->snippet ? function->snippet->result : LW_INFER;
}
