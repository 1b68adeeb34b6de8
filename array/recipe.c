#include "array/recipe.h"

#include "array/recipe_loops.h"
#include "core/base/error.h"
#include "core/base/hash_table.h"
#include "core/base/lock.h"
#include "core/base/text.h"
#include "core/base/vector.h"
#include "core/types/dtype.h"
#include "kernels/cpu/loops/level.h"
#include "kernels/ir/function.h"
#include "kernels/source/snippet/words.h"

#include <string.h>

// Has no padding.
typedef struct recipe_key {
    const char *source, *name;
    lw_dtype dtypes[MAX_ALIASES];
} recipe_key;

STATIC_MUTEX(lock);
static hash_table known;
static VECTOR(lw_function *) in_order;

static lw_status attach_loop(lw_function *function, const alias *aliases) {
    static const recipe_loop *const lists[] = AT_EACH_LEVEL(recipe_loops);

    AUTO_TEXT(key);
    text_add(&key, function->name);
    for (const alias *each = aliases; each->name; each++)
        if (each->dtype < END_OF_NUMBERS) text_format(&key, " %s", dtype_of(each->dtype)->name);
    for (const alias *each = aliases; each->name; each++)
        if (each->dtype >= END_OF_NUMBERS)
            text_format(&key, " %d", dtype_of(each->dtype)->field_count);
    TRY(text_check(&key));

    const recipe_loop *entry = lists[usable_vector_level()];
    while (entry->key && strcmp(entry->key, text_string(&key)) != 0) entry++;
    function->loop = entry->loop;
    return LW_OK;
}

static lw_function *read_recipe(const char *preface, const char *source, const char *name,
                                const alias *aliases) {
    AUTO_TEXT(whole);
    lw_dtype structs[MAX_ALIASES];
    int32_t struct_count = 0;

    for (const alias *each = aliases; each->name; each++) {
        text_format(&whole, "typedef %s %s; ", snippet_type_name(each->dtype), each->name);
        if (dtype_of(each->dtype)->kind == LW_KIND_STRUCT) structs[struct_count++] = each->dtype;
    }
    text_format(&whole, "%s%s", preface, source);
    TRY_NULL(text_check(&whole));
    return unguarded_function(name, text_string(&whole), struct_count, structs);
}

lw_function *recipe_function(const char *source, const char *name, const alias *aliases) {
    return recipe_after("", source, name, aliases);
}

lw_function *recipe_after(const char *preface, const char *source, const char *name,
                          const alias *aliases) {
    recipe_key key = {source, name};
    for (int i = 0; aliases[i].name; i++) {
        TRY_NULL(dtype_check(aliases[i].dtype));
        key.dtypes[i] = aliases[i].dtype;
    }

    LOCK(&lock);
    lw_function *found = hash_table_find(&known, &key, sizeof key);
    if (found) return found;

    LW_AUTO(lw_function) *made = read_recipe(preface, source, name, aliases);
    if (!made) return NULL;

    TRY_NULL(attach_loop(made, aliases));
    TRY_NULL(vector_reserve(&in_order, 1));
    TRY_NULL(hash_table_add(&known, &key, sizeof key, made));
    in_order.at[in_order.count++] = made;
    return lw_function_retain(made);
}

lw_function *recipe_used(int32_t number) {
    LOCK(&lock);
    return number < in_order.count ? in_order.at[number] : NULL;
}
