#include "kernels/source/snippet/guard/walk.h"

#include "kernels/source/elementary.h"
#include "kernels/source/snippet/write.h"

#include "guards.text.h"
#include "rounding.text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// The deepest brackets take two levels each.
enum { MAX_DEPTH = 300 };

// Edits that copy their operands can grow with the square of an expression's length.
enum { MAX_KEPT_BYTES = 256 << 20 };

static void check(walker *w, lw_status status) {
    w->status = status;
    if (status != LW_OK) longjmp(w->exit, 1);
}

void *walk_allocate(walker *w, size_t size) {
    w->kept_bytes += size;
    if (w->kept_bytes > MAX_KEPT_BYTES)
        check(w,
              REFUSE(&w->in->tokens, w->at[-1].line, "the expressions are too long; split them"));

    void *kept = tokens_keep(&w->in->tokens, size);
    check(w, kept ? LW_OK : LW_ERROR_MEMORY);
    return kept;
}

static const char *spell_list(walker *w, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);

    char *spelling = walk_allocate(w, size);
    (void)vsnprintf(spelling, size, format, arguments);
    return spelling;
}

const char *spell_text(walker *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *spelling = spell_list(w, format, arguments);
    va_end(arguments);
    return spelling;
}

const char *take_scratch(walker *w) {
    check(w, text_check(&w->scratch));
    const char *spelling = spell_text(w, "%s", text_string(&w->scratch));
    text_free(&w->scratch);
    return spelling;
}

const char *spell_run(walker *w, const token *first, const token *last) {
    snippet_write_run(w->in, w->suffix, first, last, &w->scratch);
    return take_scratch(w);
}

// Failures

static int32_t line_of(const token *at) {
    return at->kind == TOKEN_END ? at[-1].line : at->line;
}

void refuse_at(walker *w, const token *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    w->status = REFUSE(&w->in->tokens, line_of(at), "%s", spell_list(w, format, arguments));
    va_end(arguments);
    longjmp(w->exit, 1);
}

void give_up(walker *w, const token *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    w->in->flaw = spell_list(w, format, arguments);
    w->in->flaw_line = line_of(at);
    va_end(arguments);
    longjmp(w->exit, 1);
}

// Tokens

bool take_token(walker *w, const char *spelling) {
    bool is_next = token_is(w->at, spelling);
    w->at += is_next;
    return is_next;
}

token *expect_token(walker *w, const char *spelling) {
    if (!take_token(w, spelling)) give_up(w, w->at, "C99 needs `%s` here", spelling);
    return w->at - 1;
}

void descend(walker *w) {
    if (++w->depth > MAX_DEPTH)
        refuse_at(w, w->at, "operators and statements nest too deeply; use variables and helpers");
}

void ascend(walker *w) {
    w->depth--;
}

// Names. The table has two slots for each, since tags are a world of their own.

symbol *find_symbol(const walker *w, const char *name, bool is_tag) {
    symbol **slots = name_table_find(&w->names, name);
    return slots ? slots[is_tag] : NULL;
}

symbol *add_symbol(walker *w, const symbol *added, bool is_tag) {
    symbol **slots = name_table_find(&w->names, added->name->text);
    if (!slots) {
        slots = walk_allocate(w, 2 * sizeof *slots);
        check(w, name_table_add(&w->names, added->name->text, slots));
    }

    symbol *kept = walk_allocate(w, sizeof *kept);
    *kept = *added;
    kept->scope = w->scope;
    kept->slot = &slots[is_tag];
    kept->hidden = *kept->slot;
    kept->earlier = w->latest;
    return *kept->slot = w->latest = kept;
}

void open_scope(walker *w) {
    w->scope++;
}

void close_scope(walker *w) {
    for (; w->latest && w->latest->scope == w->scope; w->latest = w->latest->earlier)
        *w->latest->slot = w->latest->hidden;
    w->scope--;
}

// Edits

static edit *edit_of(walker *w, token *at) {
    if (!at->edit) at->edit = walk_allocate(w, sizeof *at->edit);
    return at->edit;
}

void surround(walker *w, token *first, token *last, const char *before, const char *after) {
    edit *start = edit_of(w, first), *end = edit_of(w, last);
    piece *pieces = walk_allocate(w, 2 * sizeof *pieces);

    pieces[0] = (piece){before, start->before};
    start->before = &pieces[0];

    pieces[1] = (piece){after};
    *(end->after ? &end->last_after->next : &end->after) = &pieces[1];
    end->last_after = &pieces[1];
}

void cover_tokens(walker *w, token *first, token *last, const char *replacement) {
    edit_of(w, last)->after = NULL;
    *edit_of(w, first) = (edit){.cover = replacement, .covered_last = last};
}

bool is_new_helper(walker *w, const char *key) {
    if (name_table_find(&w->known_helpers, key)) return false;

    check(w, name_table_add(&w->known_helpers, key, key));
    return true;
}

void add_helper_text(walker *w, const char *key, const char *source) {
    if (is_new_helper(w, key)) text_add(w->helpers, source);
}

void add_guards_text(walker *w) {
    add_helper_text(w, "rounding", rounding_text);
    add_helper_text(w, "guards", guards_text);
}

const char *guard_function(walker *w, const char *operation, lw_dtype result, lw_dtype other) {
    const char *name = spell_text(w, "lw_%s_%s_%s%s", operation, dtype_of(result)->name,
                                  dtype_of(other)->name, w->suffix);
    if (!is_new_helper(w, name)) return name;

    add_guards_text(w);
    text_format(w->helpers, "LW_DEFINE_%s(%s, %s, %s, %s)\n", operation, name,
                snippet_type_name(result), snippet_type_name(unsigned_dtype(result)),
                snippet_type_name(other));
    return name;
}

const char *elementary_function(walker *w, const char *operation, lw_dtype dtype) {
    const char *name = spell_text(w, "lw_%s_%s", operation, dtype_of(dtype)->name);
    if (!is_new_helper(w, name)) return name;

    add_guards_text(w);
    add_elementary(operation, dtype, w->helpers);
    return name;
}
