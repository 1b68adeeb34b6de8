#include "kernels/source/raw/template.h"

#include "core/base/hash_table.h"
#include "core/types/dtype.h"
#include "core/types/identifier.h"
#include "kernels/source/snippet/guard/constants.h"

#include <string.h>

static lw_status check_argument(const lw_template_argument *argument, name_table *earlier,
                                struct_list *structs) {
    TRY(dtype_check(argument->dtype));
    TRY(identifier_check("template argument", argument->name));

    if (name_table_find(earlier, argument->name))
        return FAIL(LW_ERROR_ARGUMENT, "two template arguments are called %s", argument->name);
    TRY(name_table_add(earlier, argument->name, argument));

    const dtype_info *type = dtype_of(argument->dtype);
    bool is_struct = type->kind == LW_KIND_STRUCT;
    if (argument->value &&
        (is_struct || is_short_float(argument->dtype) || is_complex(argument->dtype)))
        return FAIL(
            LW_ERROR_DTYPE,
            "the constant %s is %s, which is a struct in source: pass it to the kernel instead",
            argument->name, type->name);
    return is_struct ? struct_list_add(structs, 1, &argument->dtype) : LW_OK;
}

lw_status templates_check(const lw_program_options *options, struct_list *structs) {
    int32_t count = options->template_count;
    if (count < 0 || (count > 0 && !options->templates))
        return FAIL(LW_ERROR_ARGUMENT, "there is no list of %d template arguments", count);

    AUTO_NAME_TABLE(earlier);
    for (int32_t i = 0; i < count; i++)
        TRY(check_argument(&options->templates[i], &earlier, structs));
    return LW_OK;
}

static void add_constant(const lw_template_argument *argument, const char *type_name, text *out) {
    constant_spell(type_name, argument->dtype, constant_load(argument->dtype, argument->value),
                   out);
}

static lw_status substitute(const lw_template_argument *argument, token_lists *tokens, token *at) {
    const char *type_name = snippet_type_name(argument->dtype);
    if (!argument->value) {
        at->text = type_name;
        return LW_OK;
    }

    AUTO_TEXT(spelling);
    add_constant(argument, type_name, &spelling);
    TRY(text_check(&spelling));
    at->constant = argument;
    return token_replace(tokens, at, "%s", text_string(&spelling));
}

lw_status templates_substitute(const lw_program_options *options, token_lists *tokens,
                               bool *has_float64) {
    AUTO_NAME_TABLE(arguments);
    for (int32_t i = 0; i < options->template_count; i++)
        TRY(name_table_add(&arguments, options->templates[i].name, &options->templates[i]));

    for (token *at = token_next(tokens, NULL); at; at = token_next(tokens, at)) {
        const lw_template_argument *argument = name_table_find(&arguments, at->text);
        if (!argument) continue;

        *has_float64 |= dtype_of(argument->dtype)->has_float64;
        TRY(substitute(argument, tokens, at));
    }
    return LW_OK;
}

void templates_define(const lw_program_options *options, text *out) {
    for (int32_t i = 0; i < options->template_count; i++) {
        const lw_template_argument *argument = &options->templates[i];
        const char *type_name = native_type_name(argument->dtype);

        declare_native_number(argument->dtype, out);
        text_format(out, "#define %s ", argument->name);
        if (argument->value) {
            add_constant(argument, type_name, out);
        } else {
            text_add(out, type_name);
        }
        text_add(out, "\n");
    }
}

void templates_declare(const lw_program_options *options, text *out) {
    for (int32_t i = 0; i < options->template_count; i++) {
        const lw_template_argument *argument = &options->templates[i];
        const char *type_name = snippet_type_name(argument->dtype);
        if (!argument->value && strcmp(type_name, argument->name) != 0)
            text_format(out, "typedef %s %s; ", type_name, argument->name);
    }
}
