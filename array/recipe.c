#include "array/recipe.h"

#include "core/base/error.h"
#include "core/base/hash_table.h"
#include "core/base/lock.h"
#include "core/base/text.h"
#include "core/types/dtype.h"
#include "kernels/ir/function.h"
#include "kernels/source/snippet/words.h"

// Has no padding.
typedef struct recipe_key {
    const char *source, *name;
    lw_dtype dtypes[MAX_ALIASES];
} recipe_key;

STATIC_MUTEX(lock);
static hash_table known;

static lw_function *read_recipe(const char *source, const char *name, const alias *aliases) {
    AUTO_TEXT(whole);
    lw_dtype structs[MAX_ALIASES];
    int32_t struct_count = 0;

    for (const alias *each = aliases; each->name; each++) {
        text_format(&whole, "typedef %s %s; ", snippet_type_name(each->dtype), each->name);
        if (dtype_of(each->dtype)->kind == LW_KIND_STRUCT) structs[struct_count++] = each->dtype;
    }
    text_add(&whole, source);
    TRY_NULL(text_check(&whole));
    return unguarded_function(name, text_string(&whole), struct_count, structs);
}

lw_function *recipe_function(const char *source, const char *name, const alias *aliases) {
    recipe_key key = {source, name};
    for (int i = 0; aliases[i].name; i++) {
        TRY_NULL(dtype_check(aliases[i].dtype));
        key.dtypes[i] = aliases[i].dtype;
    }

    LOCK(&lock);
    lw_function *found = hash_table_find(&known, &key, sizeof key);
    if (found) return found;

    LW_AUTO(lw_function) *made = read_recipe(source, name, aliases);
    if (!made) return NULL;

    TRY_NULL(hash_table_add(&known, &key, sizeof key, made));
    return lw_function_retain(made);
}
