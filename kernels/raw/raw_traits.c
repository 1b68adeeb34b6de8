#include "kernels/raw/raw_traits.h"

traits traits_of(const outline *in, const traits *found, const token *word) {
    if (word->kind != TOKEN_WORD || word->role != ROLE_PLAIN) return 0;
    if (token_is(word, "lw_barrier")) return USES_BARRIER;
    if (is_one_of(word->text, RAW_ID_FUNCTIONS)) return USES_CONTEXT;

    traits all = 0;
    for (int32_t i = 0; i < in->definition_count; i++)
        if (found[i] && token_is(in->definitions[i].name, word->text)) all |= found[i];
    return all;
}

static traits traits_within(const outline *in, const traits *found, const definition *defined) {
    if (defined->kind == DEFINED_HOST_FILLED) return USES_CONTEXT;
    if (defined->kind != DEFINED_FUNCTION && defined->kind != DEFINED_MACRO) return 0;

    token *at = defined->name + 1;
    const token *end = defined->kind == DEFINED_FUNCTION ? token_skip(token_skip(at)) : NULL;

    traits all = 0;
    for (; at != end && at->kind != TOKEN_END; at++) all |= traits_of(in, found, at);
    return all;
}

// Traits only grow, so the rounds end. Code that defines before it uses needs few of them.
traits *traits_find(const outline *in) {
    traits *found = allocate((size_t)in->definition_count + 1);
    if (!found) return NULL;

    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int32_t i = 0; i < in->definition_count; i++) {
            traits now = traits_within(in, found, &in->definitions[i]);
            has_grown |= now != found[i];
            found[i] = now;
        }
    }
    return found;
}
