#include "kernels/math/numbers.h"

#include "core/types/dtype.h"
#include "kernels/source/elementary.h"
#include "kernels/source/prune.h"

#include "booleans.text.h"
#include "comparisons.text.h"
#include "complex_numbers.text.h"
#include "floats.text.h"
#include "integers.text.h"
#include "rounding.text.h"
#include "short_floats.text.h"

#include <stdio.h>
#include <string.h>

// What a pass needs of one number type.
typedef struct needs {
    lw_dtype results[ALL_BUILTIN_COUNT]; // Of each built-in that is called with it; else LW_INFER.
    bool is_widened[ALL_BUILTIN_COUNT];  // The built-in is called for a 16-bit float.
    bool is_cast_to[END_OF_NUMBERS];
    bool is_used;
} needs;

static void note_call(const pass *p, int32_t i, needs *all) {
    const instruction *in = &p->instructions[i];
    const callee *calls = &p->callees[i];
    const lw_function *function = callee_function(*calls);
    if (!function) return;

    lw_dtype taken = calls->op ? calls->op->dtype : p->instructions[in->inputs[0]].dtype;
    lw_dtype result = in->dtype;
    if (function->lifted) {
        function = function->lifted;
        taken = result = dtype_of(taken)->fields[0].dtype;
    }
    if (function->snippet || function->rule == CHOICE || taken >= END_OF_NUMBERS) return;

    all[taken].is_used = true;
    if (function->rule == COPY) {
        all[taken].is_cast_to[result] = true;
        return;
    }

    all[taken].results[function->fingerprint] = result;
    if (is_short_float(taken)) all[LW_FLOAT32].is_widened[function->fingerprint] = true;
}

static void note_needs(const pass *p, needs *all) {
    for (int32_t i = 0; i < p->instruction_count; i++) {
        lw_dtype dtype = p->instructions[i].dtype;
        if (dtype < END_OF_NUMBERS) all[dtype].is_used = all[computed_dtype(dtype)].is_used = true;
        note_call(p, i, all);
    }
}

bool has_rare_path(const lw_function *function, lw_dtype dtype) {
    if (function->snippet || function->lifted || dtype_of(dtype)->kind != LW_KIND_FLOAT)
        return false;

    const elementary *found = find_elementary(function->name);
    return found && found->has_rare_path;
}

// The file's functions that the pass or a cast may call, with those that they call.
static void add_called(const char *source, const needs *own, text *out) {
    AUTO_TEXT(callers);
    text_add(&callers, "NAME(from_float32) NAME(from_float64) NAME(to_odd_float)");
    for (builtin which = 0; which < ALL_BUILTIN_COUNT; which++)
        if (own->results[which] || own->is_widened[which])
            text_format(&callers, "NAME(%s)", builtin_function(which)->name);

    add_pruned(source, &callers, out);
}

// A function of 16-bit floats, by way of the one of float32.
static void add_widened(const lw_function *function, const char *ending, lw_dtype result,
                        text *out) {
    char name[64];
    (void)snprintf(name, sizeof name, "NAME(%s%s)", function->name, ending);
    if (strstr(short_floats_text, name)) return;

    const char *type = dtype_of(result)->c_name;
    text_format(out, "\nLW_FUNCTION %s %s(", type, name);
    for (int i = 0; i < function->arity; i++) text_format(out, "%sT x%d", i ? ", " : "", i);

    text_add(out, ") {\n    return ");
    if (is_short_float(result)) text_format(out, "%s_from_float", type);
    text_format(out, "(lw_%s%s_float32(", function->name, ending);
    for (int i = 0; i < function->arity; i++) text_format(out, "%sWIDEN(x%d)", i ? ", " : "", i);
    text_add(out, "));\n}\n");
}

static void add_short_float(const dtype_info *type, const needs *own, text *out) {
    text_format(out, "#define WIDEN %s_to_float\n", type->c_name);
    add_called(short_floats_text, own, out);
    for (builtin which = 0; which < ALL_BUILTIN_COUNT; which++) {
        const lw_function *function = builtin_function(which);
        lw_dtype result = own->results[which];
        if (!result) continue;

        add_widened(function, "", result, out);
        if (!has_rare_path(function, LW_FLOAT32)) continue;

        add_widened(function, "_usual", result, out);
        add_widened(function, "_is_rare", LW_BOOL, out);
    }
    text_add(out, "#undef WIDEN\n");
}

static void add_complex(const dtype_info *part, const needs *own, text *out) {
    text_format(out, "#define R %s\n#define R_BITS %d\n", part->c_name, 8 * part->size);
    add_called(complex_numbers_text, own, out);
    text_add(out, "#undef R_BITS\n#undef R\n");
}

static void add_c_type(const dtype_info *type, const needs *own, text *out) {
    text_format(out, "#define U uint%d_t\n", type->size == 8 ? 64 : 32);
    add_called(comparisons_text, own, out);
    add_called(type->kind == LW_KIND_BOOL    ? booleans_text
               : type->kind == LW_KIND_FLOAT ? floats_text
                                             : integers_text,
               own, out);
    text_add(out, "#undef U\n");

    lw_dtype pair = own->results[BUILTIN_make_complex];
    if (pair)
        text_format(out,
                    "\nLW_FUNCTION %s NAME(make_complex)(T real, T imag) {\n"
                    "    %s made = {real, imag};\n"
                    "    return made;\n"
                    "}\n",
                    dtype_of(pair)->c_name, dtype_of(pair)->c_name);
}

static void add_number(lw_dtype dtype, const needs *own, text *out) {
    const dtype_info *type = dtype_of(dtype);
    text_format(out, "\n#define T %s\n#define NAME(function) lw_##function##_%s\n", type->c_name,
                type->name);

    if (is_short_float(dtype))
        add_short_float(type, own, out);
    else if (is_complex(dtype))
        add_complex(dtype_of(part_dtype(dtype)), own, out);
    else
        add_c_type(type, own, out);
    text_add(out, "#undef NAME\n#undef T\n");
}

static void add_real_elementary(lw_dtype dtype, const needs *own, text *out) {
    for (builtin which = 0; which < ALL_BUILTIN_COUNT; which++) {
        const char *name = builtin_function(which)->name;
        if ((own->results[which] || own->is_widened[which]) && find_elementary(name))
            add_elementary(name, dtype, out);
    }
}

// Those that the functions of a complex type call for its parts.
static void add_complex_elementary(lw_dtype dtype, const needs *own, text *out) {
    AUTO_TEXT(callers);
    add_called(complex_numbers_text, own, &callers);
    add_elementary_parts(&callers, part_dtype(dtype), out);
}

static void add_elementary_functions(const needs *all, text *out) {
    bool has_floats = all[LW_FLOAT32].is_used || all[LW_FLOAT64].is_used;
    if (has_floats || all[LW_COMPLEX64].is_used || all[LW_COMPLEX128].is_used)
        text_add(out, rounding_text);

    for (lw_dtype dtype = LW_BOOL; dtype < END_OF_NUMBERS; dtype++) {
        if (dtype == LW_FLOAT32 || dtype == LW_FLOAT64)
            add_real_elementary(dtype, &all[dtype], out);
        if (is_complex(dtype) && all[dtype].is_used)
            add_complex_elementary(dtype, &all[dtype], out);
    }
}

void generate_builtins(const pass *p, text *out) {
    needs all[END_OF_NUMBERS] = {0};
    note_needs(p, all);
    add_elementary_functions(all, out);

    // The 16-bit floats come last, since they call the functions of float32.
    text_format(out, "\n#define USES_FLOAT64 %d\n", all[LW_FLOAT64].is_used);
    for (lw_dtype dtype = LW_BOOL; dtype < END_OF_NUMBERS; dtype++)
        if (all[dtype].is_used && !is_short_float(dtype)) add_number(dtype, &all[dtype], out);
    for (lw_dtype dtype = LW_BOOL; dtype < END_OF_NUMBERS; dtype++)
        if (all[dtype].is_used && is_short_float(dtype)) add_number(dtype, &all[dtype], out);

    for (lw_dtype from = LW_BOOL; from < END_OF_NUMBERS; from++)
        for (lw_dtype to = LW_BOOL; to < END_OF_NUMBERS; to++)
            if (all[from].is_cast_to[to]) generate_cast_function(from, to, out);
}
