// A formula whose names come in one text, as the preprocessor spells a list of C expressions.
#include "array/array.h"
#include "array/formula/lex.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/vector.h"

#include <lanewise/formula.h>

#include <string.h>

#define BLANKS " \t\r\n"

typedef VECTOR(const char *) name_list;

// The first comma outside of brackets, or the end.
static char *end_of_entry(char *at) {
    for (int depth = 0; *at && (*at != ',' || depth > 0); at++)
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    return at;
}

// Ends the entry at its last name, and gives that.
static const char *last_name(char *entry, char *end) {
    while (end > entry && strchr(BLANKS, end[-1])) end--;
    *end = '\0';

    char *name = end;
    while (name > entry && !strchr(BLANKS ".>*)]", name[-1])) name--;
    if (is_formula_name(name)) return name;

    return FAIL_NULL(LW_ERROR_ARGUMENT,
                     "\"%s\" does not end in a name: put the array in a variable, and pass that",
                     entry);
}

static lw_status split_names(char *list, name_list *out) {
    for (bool has_more = list[strspn(list, BLANKS)]; has_more;) {
        char *entry = list + strspn(list, BLANKS), *end = end_of_entry(entry);
        has_more = *end == ',';
        list = end + 1;

        const char *name = last_name(entry, end);
        if (!name) return LW_ERROR_ARGUMENT;
        TRY(vector_push(out, name));
    }
    return LW_OK;
}

lw_array *lw_eval_named(lw_device *device, const char *formula, const char *names, int32_t count,
                        lw_array *const *arrays) {
    ENTER();
    if (!device) return FAIL_EARLIER_NULL();
    TRY_NULL(check_list(count, arrays));
    if (!names) return FAIL_NULL(LW_ERROR_ARGUMENT, "the names are NULL");

    AUTO_TEXT(copy);
    text_format(&copy, "%s ", names);
    TRY_NULL(text_check(&copy));

    name_list found = {0};
    lw_status status = split_names(copy.data, &found);
    if (status == LW_OK && found.count != count)
        status = FAIL(LW_ERROR_ARGUMENT, "\"%s\" has %d names, but there are %d arrays", names,
                      found.count, count);

    lw_array *result = status == LW_OK ? lw_eval(device, formula, count, found.at, arrays) : NULL;
    free((void *)found.at);
    return result;
}
