#include "kernels/source/elementary.h"

#include "core/base/count_of.h"
#include "core/types/dtype.h"
#include "kernels/source/prune.h"

#include "arcs.text.h"
#include "begin.text.h"
#include "bits.text.h"
#include "coefficients32.text.h"
#include "coefficients64.text.h"
#include "complex_numbers.text.h"
#include "end.text.h"
#include "error_functions.text.h"
#include "exponentials.text.h"
#include "gamma.text.h"
#include "logarithms.text.h"
#include "pairs.text.h"
#include "powers.text.h"
#include "trigonometry.text.h"

#include <stdio.h>
#include <string.h>

const elementary elementary_functions[] = {
    {"exp", 1},   {"exp2", 1},  {"expm1", 1},        {"log", 1},       {"log1p", 1},
    {"log2", 1},  {"log10", 1}, {"logaddexp", 2},    {"pow", 2},       {"hypot", 2},
    {"rsqrt", 1}, {"cbrt", 1},  {"sin", 1, true},    {"cos", 1, true}, {"tan", 1, true},
    {"asin", 1},  {"acos", 1},  {"atan", 1},         {"atan2", 2},     {"sinh", 1},
    {"cosh", 1},  {"tanh", 1},  {"asinh", 1},        {"acosh", 1},     {"atanh", 1},
    {"erf", 1},   {"erfc", 1},  {"lgamma", 1, true}, {NULL},
};

const elementary *find_elementary(const char *name) {
    for (const elementary *each = elementary_functions; each->name; each++)
        if (strcmp(each->name, name) == 0) return each;
    return NULL;
}

// A snippet's text is made before its program is, so the preprocessor drops what comes twice.
static void add_once(const definition *added, int width, text *out) {
    const char *name = added->name + strlen("NAME(");
    char guard[96];
    (void)snprintf(guard, sizeof guard, "LW_HAS_%.*s_%d\n", (int)strlen(name) - 1, name, width);
    if (strstr(text_string(out), guard)) return;

    text_format(out, "#ifndef %s#define %s", guard, guard);
    text_add_bytes(out, added->start, (size_t)(added->end - added->start));
    text_add(out, "#endif\n");
}

void add_elementary(const char *name, lw_dtype dtype, text *out) {
    int width = dtype == LW_FLOAT32 ? 32 : 64;
    const char *const files[] = {
        bits_text,         pairs_text,      width == 32 ? coefficients32_text : coefficients64_text,
        exponentials_text, logarithms_text, powers_text,
        trigonometry_text, arcs_text,       error_functions_text,
        gamma_text,
    };

    // The structs are spelled by the macros of begin.h.
    AUTO_TEXT(callers);
    text_add(&callers, "NAME(pair) NAME(factors) NAME(angle)");
    text_format(&callers, "NAME(%s) NAME(%s_usual) NAME(%s_is_rare)", name, name, name);
    for (size_t i = COUNT_OF(files); i-- > 0;) follow_calls(files[i], &callers);
    out->failed |= callers.failed;

    text_format(out, "\n#define WIDTH %d\n%s", width, begin_text);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (definition d = first_definition(files[i]); d.start; d = first_definition(d.end))
            if (strstr(text_string(&callers), d.name)) add_once(&d, width, out);
    }
    text_add(out, end_text);
}

void add_elementary_parts(const text *callers, lw_dtype dtype, text *out) {
    out->failed |= callers->failed;
    for (const elementary *each = elementary_functions; each->name; each++) {
        char call[64];
        (void)snprintf(call, sizeof call, "PART(%s)", each->name);
        if (strstr(text_string(callers), call)) add_elementary(each->name, dtype, out);
    }
}

// The elementary functions come first, as they define T and NAME for themselves.
void add_complex_function(const char *operation, lw_dtype dtype, const char *ending, text *out) {
    AUTO_TEXT(callers);
    AUTO_TEXT(needed);
    text_format(&callers, "NAME(%s)", operation);
    add_pruned(complex_numbers_text, &callers, &needed);
    add_elementary_parts(&needed, part_dtype(dtype), out);

    const dtype_info *part = dtype_of(part_dtype(dtype));
    text_format(out,
                "#define T %s\n#define R %s\n#define R_BITS %d\n"
                "#define NAME(function) lw_##function##_%s\n"
                "%s#undef NAME\n#undef R_BITS\n#undef R\n#undef T\n",
                dtype_of(dtype)->c_name, part->c_name, 8 * part->size, ending,
                text_string(&needed));
}
