#include "array/formula/signature.h"

#include "array/formula/literal.h"
#include "core/types/dtype.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETERS = 12, MAX_SIGNATURE_BYTES = 200 };

// A signature, taken apart, and the argument for each of its parameters.
typedef struct binding {
    char words[MAX_SIGNATURE_BYTES];
    int32_t count;
    int32_t positional; // So many may be given without their names.
    bool gathers;       // The last of these is a tuple of all that are left, as in `*arrays`.
    const char *names[MAX_PARAMETERS];
    const char *defaults[MAX_PARAMETERS]; // NULL for one that must be given.
    const formula_value *arguments[MAX_PARAMETERS];
} binding;

// The other names that NumPy and the standard have for a parameter.
static const struct {
    const char *other;
    const char *name;
} synonyms[] = {
    {"a", "x"},
    {"a", "x1"},
    {"b", "x2"},
    {"v", "x2"},
    {"a_min", "min"},
    {"a_max", "max"},
    {"correction", "ddof"},
    {"size", "shape"},
    {"test_elements", "x2"},
};

static void split_signature(const char *signature, binding *out) {
    strncpy(out->words, strchr(signature, '(') + 1, sizeof out->words - 1);
    out->positional = -1;

    char *rest = NULL;
    for (char *word = strtok_r(out->words, ", )", &rest); word;
         word = strtok_r(NULL, ", )", &rest)) {
        if (word[0] == '*') {
            out->gathers = *++word != '\0';
            out->positional = out->count + out->gathers;
            if (!out->gathers) continue;
        }

        out->names[out->count] = strsep(&word, "=");
        out->defaults[out->count++] = word;
        if (word && word[0] == '\'') *strrchr(word, '\'') = '\0';
    }
    if (out->positional < 0) out->positional = out->count;
}

// A string's text has lost its closing quote.
static formula_value default_value(const char *word) {
    if (word[0] == '\'') return (formula_value){VALUE_STRING, .string = word + 1};
    if (strcmp(word, "None") == 0) return (formula_value){VALUE_NONE};
    return integer_value(strcmp(word, "True") == 0 ? 1 : strtol(word, NULL, 10));
}

static bool is_called(const char *name, const char *keyword) {
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++)
        if (strcmp(synonyms[i].other, keyword) == 0 && strcmp(synonyms[i].name, name) == 0)
            return true;
    return strcmp(name, keyword) == 0;
}

static lw_status bind_by_name(const formula_value *argument, binding *out) {
    if (!argument->keyword)
        return FAIL(LW_ERROR_SYNTAX, "an argument without a name follows one with a name");

    for (int32_t place = 0; place < out->count; place++) {
        if (!is_called(out->names[place], argument->keyword)) continue;
        if (out->arguments[place])
            return FAIL(LW_ERROR_SYNTAX, "%s is given twice", argument->keyword);

        out->arguments[place] = argument;
        return LW_OK;
    }
    return FAIL(LW_ERROR_SYNTAX, "there is no parameter %s", argument->keyword);
}

// `gathered` receives the tuple that several arguments for one parameter make.
static lw_status bind_all(const callable *function, const formula_value *arguments, int32_t count,
                          formula_value *gathered, binding *out) {
    int32_t unnamed = 0;
    while (unnamed < count && !arguments[unnamed].keyword) unnamed++;
    for (int32_t i = 0; i < unnamed && i < out->positional; i++) out->arguments[i] = &arguments[i];

    int32_t last = out->positional - 1;
    if (out->gathers || (function->spreads && unnamed > out->positional)) {
        TRY(make_sequence(VALUE_TUPLE, arguments + last, unnamed - last, gathered));
        out->arguments[last] = gathered;
    } else if (unnamed > out->positional) {
        return FAIL(LW_ERROR_SYNTAX, "too many arguments are given without a name");
    }

    for (int32_t i = unnamed; i < count; i++) TRY(bind_by_name(&arguments[i], out));
    for (int32_t place = 0; place < out->count; place++)
        if (!out->arguments[place] && !out->defaults[place])
            return FAIL(LW_ERROR_SYNTAX, "%s is missing", out->names[place]);
    return LW_OK;
}

static lw_status read_bound(const binding *bound, call *out) {
    for (int32_t place = 0; place < bound->count; place++) {
        const char *word = bound->defaults[place];
        formula_value usual = word ? default_value(word) : integer_value(0);
        const formula_value *given = bound->arguments[place] ? bound->arguments[place] : &usual;
        TRY(read_parameter(bound->names[place], given, usual.kind == VALUE_NONE, out));
    }
    return LW_OK;
}

// The integers of a list that fills an array, or is scattered into one, must fit in its dtype.
static lw_status fit_written_list(const binding *bound, call *given) {
    const formula_value *list = NULL;
    for (int32_t place = 0; place < bound->count; place++) {
        bool is_scattered = place == 2 && strcmp(bound->names[place], "values") == 0;
        if (is_scattered || strcmp(bound->names[place], "fill_value") == 0)
            list = bound->arguments[place];
    }
    if (!list || !list->sequence || (given->dtype == LW_INFER && !given->x)) return LW_OK;

    lw_dtype dtype = given->dtype == LW_INFER ? lw_array_dtype(given->x) : given->dtype;
    if (!is_integer(dtype) || !is_integer(lw_array_dtype(given->values))) return LW_OK;

    lw_array_release(given->values);
    given->values = value_as_typed(list, "the values", given->device, dtype);
    return given->values ? LW_OK : fail_earlier();
}

static lw_status apply_axis_rule(call *given) {
    axis_rule rule = given->function->axis_rule;
    given->axis = given->axes.items[0];
    if (rule == ANY_AXES || given->axes.count == 1) return LW_OK;

    if (rule == ONE_AXIS || given->axes.count != LW_ALL_AXES)
        return FAIL(LW_ERROR_ARGUMENT, "it works along one axis, so axis must be one integer");
    if (rule == AXIS_OR_1D && lw_array_ndim(given->x) > 1)
        return FAIL(LW_ERROR_ARGUMENT, "a %d-d array needs axis=", lw_array_ndim(given->x));

    given->axis = given->x ? 0 : LW_FLATTENED;
    if (!given->x) return LW_OK;

    LW_AUTO(lw_array) *whole = given->x;
    given->x = flatten(whole);
    return given->x ? LW_OK : fail_earlier();
}

lw_status read_arguments(const formula_value *arguments, int32_t count, call *out) {
    const char *signature = out->function->signature;
    binding bound = {0};
    split_signature(signature, &bound);

    AUTO_VALUE(gathered);
    if (bind_all(out->function, arguments, count, &gathered, &bound) != LW_OK ||
        read_bound(&bound, out) != LW_OK) {
        error_format("%s; the call is %s", error_cause(), signature);
        return fail_earlier();
    }
    TRY(fit_written_list(&bound, out));
    return apply_axis_rule(out);
}
