#include "kernels/source/raw/signature.h"

#include "core/types/dtype.h"
#include "kernels/source/snippet/signature.h"
#include "kernels/source/snippet/words.h"

#include <stdio.h>
#include <string.h>

static lw_status check_form(const outline *in, token *first, token *star, token *name) {
    if (token_is(name, "]"))
        return REFUSE(&in->tokens, name->line,
                      "a kernel takes a pointer, not an array: write `float *x`");
    if (name <= first || name->kind != TOKEN_WORD || is_keyword(name->text))
        return REFUSE(&in->tokens, name->line, "each parameter needs a type and a name");

    if (star == name && token_find(first, name, "lw_local") < name)
        return REFUSE(&in->tokens, name->line, "`%s` is local memory, so it must be a pointer",
                      name->text);
    for (const token *at = star + 1; at < name; at++)
        if (!is_one_of(at->text, "const restrict"))
            return REFUSE(&in->tokens, name->line,
                          "`%s` must be a value or point at elements: memory holds no pointers",
                          name->text);
    return LW_OK;
}

static lw_parameter_kind kind_of(token *first, token *star, const token *name) {
    if (star == name) return LW_PARAMETER_VALUE;
    if (token_find(first, star, "lw_local") < star) return LW_PARAMETER_LOCAL;
    return token_find(first, star, "const") < star ? LW_PARAMETER_READ : LW_PARAMETER_WRITTEN;
}

lw_status raw_parameter_read(const outline *in, token *first, token *end, raw_parameter *out) {
    token *name = end - 1;
    token *star = token_find(first, name, "*");
    TRY(check_form(in, first, star, name));

    *out = (raw_parameter){.kind = kind_of(first, star, name), .size = 1, .alignment = 1};
    (void)snprintf(out->name, sizeof out->name, "%s", name->text);

    AUTO_TEXT(type);
    TRY(outline_spell_type(in, first, star, &type));
    if (star < name && strcmp(text_string(&type), "void") == 0) return LW_OK;

    TRY(outline_dtype(in, first, star, text_string(&type), &out->dtype));
    out->size = dtype_of(out->dtype)->size;
    out->alignment = dtype_of(out->dtype)->alignment;
    return LW_OK;
}

lw_status raw_signature_read_by(parameter_reader *reader, const outline *in, token *open,
                                raw_signature *out) {
    out->count = 0;
    if (open->span == 1 || (open->span == 2 && token_is(open + 1, "void"))) return LW_OK;

    token *close = open + open->span;
    for (token *first = open + 1; first <= close; first = token_find(first, close, ",") + 1) {
        if (out->count == MAX_PARAMETERS)
            return REFUSE(&in->tokens, first->line,
                          "the kernel has more than %d parameters; put some in a struct",
                          MAX_PARAMETERS);
        TRY(reader(in, first, token_find(first, close, ","), &out->parameters[out->count++]));
    }
    return LW_OK;
}

lw_status raw_signature_read(const outline *in, token *open, raw_signature *out) {
    return raw_signature_read_by(raw_parameter_read, in, open, out);
}

static bool consists_of(lw_dtype dtype, lw_dtype element) {
    const dtype_info *type = dtype_of(dtype);
    for (int32_t i = 0; i < type->field_count; i++)
        if (!consists_of(type->fields[i].dtype, element)) return false;
    return type->field_count > 0 || (is_complex(dtype) ? part_dtype(dtype) : dtype) == element;
}

lw_status check_parameter_dtype(const raw_parameter *parameter, lw_dtype dtype) {
    bool needs_vector = parameter->kind == LW_PARAMETER_VALUE && parameter->vector_length > 0;
    if (parameter->dtype == LW_INFER || (dtype == parameter->dtype && !needs_vector)) return LW_OK;

    TRY(dtype_check(dtype));
    const char *wanted = dtype_of(parameter->dtype)->name;
    const dtype_info *given = dtype_of(dtype);
    if (parameter->vector_length == 0)
        return FAIL(LW_ERROR_DTYPE, "it takes %s, not %s", wanted, given->name);

    bool has_size = (needs_vector && given->size == vector_bytes(parameter)) ||
                    given->size == parameter->vector_length * parameter->size;
    if (has_size && consists_of(dtype, parameter->dtype)) return LW_OK;
    return FAIL(LW_ERROR_DTYPE, "it takes %s%sa struct dtype of %d %s, not %s",
                needs_vector ? "" : wanted, needs_vector ? "" : " or ", parameter->vector_length,
                wanted, given->name);
}
