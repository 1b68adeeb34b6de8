#include "array/formula/signature.h"

#include "core/base/error.h"

#include <string.h>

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

static bool is_called(const char *name, const char *keyword) {
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++)
        if (strcmp(synonyms[i].other, keyword) == 0 && strcmp(synonyms[i].name, name) == 0)
            return true;
    return strcmp(name, keyword) == 0;
}

static lw_status bind_by_name(const formula_value *given, formula_call *out) {
    if (!given->keyword)
        return FAIL(LW_ERROR_SYNTAX, "an argument without a name follows one with a name");

    for (int32_t i = 0; i < out->function->count; i++) {
        if (!is_called(out->function->parameters[i].name, given->keyword)) continue;
        if (out->arguments[i]) return FAIL(LW_ERROR_SYNTAX, "%s is given twice", given->keyword);

        out->arguments[i] = given;
        return LW_OK;
    }
    return FAIL(LW_ERROR_SYNTAX, "there is no parameter %s", given->keyword);
}

// `gathered` receives the tuple that several arguments for one parameter make.
static lw_status bind_all(const formula_value *arguments, int32_t count, formula_value *gathered,
                          formula_call *out) {
    const callable *function = out->function;
    int32_t unnamed = 0;
    while (unnamed < count && !arguments[unnamed].keyword) unnamed++;
    for (int32_t i = 0; i < unnamed && i < function->positional; i++)
        out->arguments[i] = &arguments[i];

    int32_t last = function->positional - 1;
    bool has_more = unnamed > function->positional;
    if (function->last_rule == GATHERS || (function->last_rule == SPREADS && has_more)) {
        int32_t first = unnamed < last ? unnamed : last;
        TRY(make_sequence(VALUE_TUPLE, arguments + first, unnamed - first, gathered));
        out->arguments[last] = gathered;
    } else if (has_more) {
        return FAIL(LW_ERROR_SYNTAX, "too many arguments are given without a name");
    }

    for (int32_t i = unnamed; i < count; i++) TRY(bind_by_name(&arguments[i], out));
    for (int32_t i = 0; i < function->count; i++)
        if (!out->arguments[i] && function->parameters[i].presence == REQUIRED)
            return FAIL(LW_ERROR_SYNTAX, "%s is missing", function->parameters[i].name);
    return LW_OK;
}

static lw_status fail_with_signature(const callable *function) {
    error_format("%s; the call is %s(%s)", error_cause(), function->name, function->signature);
    return fail_earlier();
}

lw_status call_callable(lw_device *device, const callable *function, const formula_value *arguments,
                        int32_t count, formula_value *out) {
    formula_call call = {function, device};
    AUTO_VALUE(gathered);
    if (bind_all(arguments, count, &gathered, &call) != LW_OK) return fail_with_signature(function);
    return function->run(&call, out);
}

lw_status read_arguments(const formula_call *call, const reading *readings) {
    for (int32_t i = 0; i < call->function->count; i++) {
        const parameter *wanted = &call->function->parameters[i];
        const formula_value *given = call->arguments[i];
        if (!given || (given->kind == VALUE_NONE && wanted->presence == NONE_BY_DEFAULT)) continue;

        argument in = {given, wanted->name, call->device, readings[i].variable};
        if (readings[i].read(&in) != LW_OK) return fail_with_signature(call->function);
    }
    return LW_OK;
}
