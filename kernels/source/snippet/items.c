#include "kernels/source/snippet/items.h"

#include "core/types/dtype.h"
#include "kernels/source/snippet/signature.h"

#include "items.text.h"

#include <string.h>

static lw_status read_element_dtype(const outline *in, const token *open, lw_dtype *out) {
    const token *close = open + open->span;
    if (open->span == 1)
        return REFUSE(&in->tokens, open->line,
                      "give the elements' type, as in `lw_items(float) x`");

    AUTO_TEXT(spelling);
    TRY(outline_spell_type(in, open + 1, close, &spelling));
    return outline_dtype(in, open + 1, close, text_string(&spelling), out);
}

static void declare_once(const token *type, text *out) {
    if (out->length == 0) text_add(out, items_text);
    if (strstr(text_string(out), type->text)) return;

    text_format(out,
                "typedef struct { LW_GLOBAL const %s *lw_first; int64_t lw_count; "
                "lw_fault_flag lw_flag; } %s;\n",
                dtype_of(type->element_dtype)->c_name, type->text);
}

static lw_status rewrite_type(outline *in, token *type, const char *suffix) {
    token *open = type + 1;
    TRY(read_element_dtype(in, open, &type->element_dtype));
    for (token *at = open; at <= open + open->span; at++) {
        at->role = ROLE_DROPPED;
        at->replacement = " ";
    }

    const dtype_info *element = dtype_of(type->element_dtype);
    TRY(token_replace(&in->tokens, type, "lw_items_of_%s%s", element->name, suffix));
    type->text = type->replacement;
    return LW_OK;
}

static lw_status check_read(const outline *in, const token *read) {
    const token *before = read - 1;
    while (token_is(before, "(")) before--;

    if (token_is(before, "&") && is_one_of(before[-1].text, "( { , = ? : return"))
        return REFUSE(
            &in->tokens, read->line,
            "an element of lw_at has no address; copy it to a variable, or pass the array "
            "and the index");
    return LW_OK;
}

lw_status elements_rewrite(outline *in, const char *suffix, text *declarations) {
    for (token *at = token_next(&in->tokens, NULL); at; at = token_next(&in->tokens, at)) {
        if (token_is(at, "lw_at")) TRY(check_read(in, at));
        if (!token_is(at, "lw_items")) continue;

        TRY(rewrite_type(in, at, suffix));
        declare_once(at, declarations);
    }
    return LW_OK;
}
