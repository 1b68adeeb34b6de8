#include "kernels/source/snippet/check.h"

#include "core/types/dtype.h"
#include "kernels/source/snippet/extras.h"
#include "kernels/source/snippet/words.h"

#include <string.h>

// The dialects have different libraries, so a snippet calls only its own functions and lw_ ones.
static lw_status check_call(const outline *in, const char *more_functions, const token *callee) {
    const char *name = callee->text;
    if (is_keyword(name) || outline_find(in, name) || is_library_function(name)) return LW_OK;
    if (is_extra_function(name) || is_one_of(name, more_functions)) return LW_OK;
    if (is_one_of(name, NUMBER_FUNCTIONS COMPLEX_FUNCTIONS)) return LW_OK;

    AUTO_TEXT(library);
    list_library_functions(&library);
    text_add(&library, NUMBER_FUNCTIONS COMPLEX_FUNCTIONS);
    list_extra_functions(&library);
    text_add(&library, more_functions);
    return REFUSE(&in->tokens, callee->line,
                  "`%s` is not defined; a snippet can call its own functions and%s", name,
                  text_string(&library));
}

static lw_status check_word(const outline *in, const char *more_functions, const token *word) {
    if (word->replacement) return LW_OK;

    bool is_call = word->role == ROLE_PLAIN && token_is(word + 1, "(");
    if (strncmp(word->text, "lw_", 3) == 0 && !is_call && !is_keyword(word->text))
        return REFUSE(&in->tokens, word->line,
                      "`%s`: names that start with lw_ are reserved, and can only be called",
                      word->text);
    if (word->role != ROLE_PLAIN) return LW_OK;

    if (token_is(word, "char") && !is_one_of(word[-1].text, "signed unsigned"))
        return REFUSE(&in->tokens, word->line,
                      "plain `char` cannot be used: its sign differs between backends; "
                      "use uint8_t or int8_t");
    if (token_is(word, "static") && !token_is(word + 1, "const") && !token_is(word - 1, "const"))
        return REFUSE(&in->tokens, word->line,
                      "all threads would share a static variable, so it must be const");
    return is_call ? check_call(in, more_functions, word) : LW_OK;
}

lw_status snippet_check_token(const token_lists *tokens, const token *at) {
    const char *objection = at->kind == TOKEN_WORD ? word_objection(at->text) : NULL;
    if (objection) return REFUSE(tokens, at->line, "`%s` cannot be used: %s", at->text, objection);

    if (at->kind == TOKEN_NUMBER && is_float_literal(at->text) && strpbrk(at->text, "lL"))
        return REFUSE(tokens, at->line, "%s is a long double; leave out the L", at->text);
    if (is_one_of(at->text, "# ##"))
        return REFUSE(tokens, at->line, "'%s' cannot be used: write the name out", at->text);
    return LW_OK;
}

static bool names_float64(const outline *in, const token *at) {
    if (at->kind != TOKEN_WORD || at->role != ROLE_PLAIN) return false;

    lw_dtype named =
        dtype_spelled(at->text) ? dtype_spelled(at->text) : outline_struct(in, at->text);
    return named ? dtype_of(named)->has_float64 : is_float64_extra(at->text);
}

lw_status snippet_check(const outline *in, const char *more_functions, bool *has_float64) {
    for (const token *at = in->tokens.code; at->kind != TOKEN_END; at++) {
        TRY(snippet_check_token(&in->tokens, at));
        if (at->kind == TOKEN_WORD) TRY(check_word(in, more_functions, at));
        *has_float64 |= names_float64(in, at);
    }
    return LW_OK;
}
