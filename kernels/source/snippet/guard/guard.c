#include "kernels/source/snippet/guard/guard.h"

#include "kernels/source/snippet/guard/walk.h"

static void walk_source(walker *w) {
    if (setjmp(w->exit)) return;

    while (w->at->kind != TOKEN_END)
        if (!take_token(w, ";")) read_declaration(w);
    check_call_graph(w);
}

lw_status guard_source(outline *in, const char *suffix, text *helpers) {
    walker w = {.in = in, .suffix = suffix, .helpers = helpers, .at = in->tokens.code};
    for (int32_t i = 0; i < in->definition_count; i++)
        w.is_raw |= token_is(in->definitions[i].first, "lw_kernel");
    walk_source(&w);

    if (in->flaw)
        for (token *at = in->tokens.code; at->kind != TOKEN_END; at++) at->edit = NULL;

    name_table_free(&w.names);
    name_table_free(&w.known_helpers);
    text_free(&w.temporaries);
    text_free(&w.entry);
    text_free(&w.scratch);
    return w.status;
}
