#include "array/formula/lookup.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <string.h>
#include <strings.h>

// So many first letters make two names alike.
enum { ALIKE_LETTERS = 3 };

static const struct {
    const char *numpy;
    const char *standard;
} aliases[] = {
    {"absolute", "abs"},
    {"amax", "max"},
    {"amin", "min"},
    {"arccos", "acos"},
    {"arccosh", "acosh"},
    {"arcsin", "asin"},
    {"arcsinh", "asinh"},
    {"arctan", "atan"},
    {"arctan2", "atan2"},
    {"arctanh", "atanh"},
    {"around", "round"},
    {"bitwise_not", "bitwise_invert"},
    {"concatenate", "concat"},
    {"conjugate", "conj"},
    {"invert", "bitwise_invert"},
    {"left_shift", "bitwise_left_shift"},
    {"mod", "remainder"},
    {"power", "pow"},
    {"right_shift", "bitwise_right_shift"},
    {"transpose", "permute_dims"},
    {"true_divide", "divide"},
    {"view", "view_as"},
};

const char *standard_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcmp(aliases[i].numpy, name) == 0) return aliases[i].standard;
    return name;
}

const callable *find_callable(const char *name) {
    for (const callable *row = callables; row->name; row++)
        if (strcmp(row->name, name) == 0) return row;
    return NULL;
}

// What follows the dot in the row's name, if the row is in that namespace; else NULL.
static const char *name_within(const callable *row, const char *space) {
    size_t length = strlen(space);
    bool is_within = strncmp(row->name, space, length) == 0 && row->name[length] == '.';
    return is_within ? row->name + length + 1 : NULL;
}

const callable *find_in_namespace(const char *space, const char *name) {
    for (const callable *row = callables; row->name; row++) {
        const char *own = name_within(row, space);
        if (own && strcmp(own, name) == 0) return row;
    }
    return NULL;
}

bool names_builtin(const char *name) {
    for (int32_t i = 0; i < lw_builtin_count(); i++)
        if (strcmp(lw_builtin_name(i), name) == 0) return true;
    return false;
}

// Names that are missing

lw_status check_not_foreign(const char *name) {
    static const struct {
        const char *name;
        const char *advice;
    } foreign[] = {
        {"random", "give a seed to random_uniform, random_normal, random_integers, random_bits, "
                   "random_permutation or random_choice, as in random_normal((2, 3), seed=1)"},
        {"put", "scatter(x, index, values) gives an updated copy"},
        {"range", "use arange"},
    };

    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        if (strcmp(foreign[i].name, name) == 0)
            return FAIL(LW_ERROR_SYNTAX, "there is no \"%s\"; %s", name, foreign[i].advice);

    AUTO_TEXT(members);
    for (const callable *row = callables; row->name; row++)
        if (name_within(row, name))
            text_format(&members, "%s%s", members.length ? ", " : "", name_within(row, name));
    if (!members.length) return LW_OK;
    return FAIL(LW_ERROR_SYNTAX, "\"%s.\" must be followed by a call of one of %s", name,
                text_string(&members));
}

static void add_if_alike(text *out, const char *name, const char *known) {
    const char *dot = strchr(known, '.');
    if (strncasecmp(name, dot ? dot + 1 : known, ALIKE_LETTERS) == 0)
        text_format(out, "%s%s", out->length ? ", " : ". Alike are ", known);
}

lw_status fail_unknown_function(const char *name) {
    TRY(check_not_foreign(name));

    AUTO_TEXT(alike);
    for (const callable *row = callables; row->name; row++) add_if_alike(&alike, name, row->name);
    for (int32_t i = 0; i < lw_builtin_count(); i++)
        if (!find_callable(lw_builtin_name(i))) add_if_alike(&alike, name, lw_builtin_name(i));

    return FAIL(LW_ERROR_SYNTAX, "there is no function \"%s\"%s. docs/formulas.md lists them all",
                name, text_string(&alike));
}
