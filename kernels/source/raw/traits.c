// Traits belong to names. They spread from each name to the definitions that use it, and as they
// only grow, each use is followed a few times at most.
#include "kernels/source/raw/traits.h"

#include <stdlib.h>

// One use of a name, in a list of them that ends at number 0.
typedef struct use {
    int32_t user;
    int32_t earlier;
} use;

// A name's number is that of its first definition.
typedef struct graph {
    const outline *in;
    traits *found;      // By name.
    int32_t *last_uses; // By name.
    use *uses;
    int32_t use_count;
    int32_t *grown; // A stack of the names whose users have yet to get their traits.
    int32_t grown_count;
} graph;

enum { TRAIT_COUNT = 3 };

static bool is_plain_word(const token *at) {
    return at->kind == TOKEN_WORD && at->role == ROLE_PLAIN;
}

static traits built_in_traits(const token *word) {
    if (token_is(word, "lw_barrier")) return USES_BARRIER | USES_CONTEXT;
    if (is_one_of(word->text, COLLECTIVE_FUNCTIONS))
        return USES_BARRIER | USES_CONTEXT | USES_CELLS;
    return is_one_of(word->text, RAW_ID_FUNCTIONS) ? USES_CONTEXT : 0;
}

traits traits_of(const outline *in, const traits *found, const token *word) {
    const definition *named = outline_find(in, word->text);
    return named ? found[named - in->definitions] : built_in_traits(word);
}

static void add_traits(graph *g, int32_t name, traits added) {
    if ((g->found[name] | added) == g->found[name]) return;

    g->found[name] |= added;
    g->grown[g->grown_count++] = name;
}

static void read_uses(graph *g, const definition *defined) {
    const outline *in = g->in;
    int32_t user = (int32_t)(outline_find(in, defined->name->text) - in->definitions);
    if (defined->kind == DEFINED_HOST_FILLED) add_traits(g, user, USES_CONTEXT);
    if (defined->kind != DEFINED_FUNCTION) return;

    token *at = defined->name + 1;
    const token *end = token_skip(token_skip(at));
    for (; at < end; at++) {
        if (!is_plain_word(at)) continue;
        add_traits(g, user, built_in_traits(at));

        const definition *used = outline_find(in, at->text);
        if (!used || (used->kind != DEFINED_HOST_FILLED && !token_is(at + 1, "("))) continue;

        int32_t *last = &g->last_uses[used - in->definitions];
        g->uses[++g->use_count] = (use){user, *last};
        *last = g->use_count;
    }
}

static void spread(graph *g) {
    for (int32_t i = 0; i < g->in->definition_count; i++) read_uses(g, &g->in->definitions[i]);

    while (g->grown_count > 0) {
        int32_t name = g->grown[--g->grown_count];
        for (int32_t each = g->last_uses[name]; each; each = g->uses[each].earlier)
            add_traits(g, g->uses[each].user, g->found[name]);
    }
}

traits *traits_find(const outline *in) {
    size_t names = (size_t)in->definition_count + 1;
    size_t words = 1;
    for (token *at = token_next(&in->tokens, NULL); at; at = token_next(&in->tokens, at)) words++;

    graph g = {
        .in = in,
        .found = allocate(names * sizeof *g.found),
        .last_uses = allocate(names * sizeof *g.last_uses),
        .uses = allocate(words * sizeof *g.uses),
        .grown = allocate(TRAIT_COUNT * names * sizeof *g.grown),
    };
    if (g.found && g.last_uses && g.uses && g.grown) {
        spread(&g);
    } else {
        free(g.found);
        g.found = NULL;
    }

    free(g.last_uses);
    free(g.uses);
    free(g.grown);
    return g.found;
}
