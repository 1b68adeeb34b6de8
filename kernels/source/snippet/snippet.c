#include "kernels/source/snippet/snippet.h"
#include "kernels/source/elementary.h"
#include "kernels/source/snippet/loops.h"

#include "core/base/hash.h"
#include "core/types/dtype.h"
#include "kernels/source/snippet/check.h"
#include "kernels/source/snippet/guard/guard.h"
#include "kernels/source/snippet/items.h"
#include "kernels/source/snippet/signature.h"
#include "kernels/source/snippet/write.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What the library's own snippets may call besides.
#define OWN_FUNCTIONS ITEMS_FUNCTIONS " lw_unfused lw_unrolled lw_raise_flaw"

static bool is_identifier(const char *name) {
    static const char characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return name[strspn(name, characters)] == '\0' && name[0] > '9';
}

static uint64_t hash_string(const char *string, uint64_t seed) {
    uint64_t parts[] = {seed, hash_bytes(string, strlen(string))};
    return hash_bytes(parts, sizeof parts);
}

static uint64_t fingerprint_of(const char *name, const char *source, const snippet *in) {
    uint64_t hash = hash_string(source, hash_string(name, in->is_guarded));
    for (int32_t i = 0; i < in->structs.count; i++)
        hash = hash_string(dtype_of(in->structs.dtypes[i])->c_name, hash);
    return hash;
}

static bool is_brief(const token *code) {
    enum { MOST_TOKENS = 200 };
    for (const token *at = code; at->kind != TOKEN_END; at++) {
        bool is_ours = strncmp(at->text, "lw_", strlen("lw_")) == 0;
        if (at - code == MOST_TOKENS || (is_ours && find_elementary(at->text + strlen("lw_"))))
            return false;
    }
    return true;
}

static lw_status fill_snippet(const char *name, const char *source, snippet *out) {
    AUTO_OUTLINE(read, &out->structs);
    TRY(tokens_read(name, source, &read.tokens));
    TRY(outline_read(&read));
    const char *more_functions = out->is_guarded ? ITEMS_FUNCTIONS : OWN_FUNCTIONS;
    TRY(snippet_check(&read, more_functions, &out->has_float64));
    out->has_loops = out->is_guarded && has_long_loops(read.tokens.code);
    out->is_brief = !out->has_loops && is_brief(read.tokens.code);

    char suffix[sizeof "_0123456789abcdef"];
    out->fingerprint = fingerprint_of(name, source, out);
    (void)snprintf(suffix, sizeof suffix, "_%016" PRIx64, out->fingerprint);

    AUTO_TEXT(spelling);
    TRY(elements_rewrite(&read, suffix, &spelling));
    TRY(outline_signature(&read, out));
    if (out->is_guarded) TRY(guard_source(&read, suffix, &spelling));
    out->has_float64 |= read.computes_float64;

    snippet_write(&read, suffix, &spelling);
    out->source = text_take(&spelling);
    text_add(&spelling, name);
    out->name = text_take(&spelling);
    text_format(&spelling, "%s%s", name, suffix);
    out->symbol = text_take(&spelling);

    return out->source && out->name && out->symbol ? LW_OK : LW_ERROR_MEMORY;
}

lw_status snippet_parse(const char *name, const char *source, int32_t struct_count,
                        const lw_dtype *structs, bool is_guarded, snippet *out) {
    *out = (snippet){.is_guarded = is_guarded};
    if (!name || !source) return FAIL(LW_ERROR_ARGUMENT, "the name or the source is NULL");
    if (!is_identifier(name))
        return FAIL(LW_ERROR_ARGUMENT, "the name \"%s\" is not a C identifier", name);

    lw_status status = struct_list_add(&out->structs, struct_count, structs);
    if (status == LW_OK) status = fill_snippet(name, source, out);
    if (status != LW_OK) snippet_free(out);
    return status;
}

void snippet_free(snippet *in) {
    free(in->source);
    free(in->name);
    free(in->symbol);
    for (int32_t i = 0; i < in->arity; i++) free(in->whole_types[i]);
    *in = (snippet){0};
}
