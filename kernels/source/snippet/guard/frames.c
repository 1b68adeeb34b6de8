// A function that stops at a barrier returns (see waits.c), so what it still needs must lie
// elsewhere: local memory in a block of the group's, and all else in the thread's frame. Each such
// object has a slot there. No function leads to itself, so its slots lie at fixed offsets, above
// those of all that it calls.
//
// A variable's declaration stays, as that of a pointer, to give the slot its type:
//
//     const int i = y[0];         const int (*i) = LW_KEEP(i, 7, y[0]);
//     x[i] = 0;                   x[LW_KEPT(i, 7)] = 0;
#include "kernels/source/snippet/guard/walk.h"

#include <inttypes.h>

enum { FRAME_ALIGNMENT = 8, LOCAL_ALIGNMENT = 16 };

// A little more than the variables may take, as the results of calls have slots too.
enum { MAX_FRAME_BYTES = 160 << 10 };

bool is_resumable(const walker *w) {
    return w->function && w->function->name->waits;
}

static slot *add_slot(walker *w, const c_type *type) {
    slot *added = walk_allocate(w, sizeof *added);
    *added = (slot){w->made_names++, type, .earlier = w->function->slots};
    return w->function->slots = added;
}

static const char *spell_slot(walker *w, const slot *kept, const char *pointer) {
    return spell_text(w, "%s(%s, %d)", kept->is_shared ? "LW_SHARED" : "LW_KEPT", pointer,
                      kept->number);
}

// Without the edits of its token.
static const char *spell_name(walker *w, const symbol *named) {
    token bare[2] = {{named->name->text, TOKEN_WORD}};
    return spell_run(w, bare, bare);
}

const char *add_kept_temporary(walker *w, lw_dtype dtype) {
    return spell_slot(w, add_slot(w, type_of_dtype(w, dtype)),
                      spell_text(w, "%s *", snippet_type_name(dtype)));
}

const char *keep_copy(walker *w, const char **name, const c_type *type) {
    const slot *kept = add_slot(w, type);
    const char *statement = spell_text(w, " LW_KEEP(&%s, %d, %s);", *name, kept->number, *name);
    *name = spell_slot(w, kept, spell_text(w, "&%s", *name));
    return statement;
}

// Moves two tokens outwards, past the round brackets that they are.
static void pass_brackets(const token **before, const token **after) {
    for (; token_is(*before, "(") && token_is(*after, ")"); --*before) ++*after;
}

// Whether the variable of this name may be written from `at` on, in the scope that ends at `end`.
static bool may_change(const token *name, const token *at, const token *end) {
    for (; at < end; at++) {
        if (!token_is(at, name->text)) continue;

        const token *before = at - 1, *after = at + 1;
        pass_brackets(&before, &after);
        if (is_one_of(after->text, ASSIGNMENTS " ++ --")) return true;
        if (is_one_of(before->text, "& ++ --") && !is_one_of(after->text, "[ ->")) return true;
    }
    return false;
}

// Parameters

// A kernel is given its arguments each time that it is resumed, and a helper only once.
void keep_parameter(walker *w, symbol *parameter) {
    if (w->function->is_kernel && parameter->type->kind != TYPE_RECORD &&
        !may_change(parameter->name, w->at, w->function->end)) {
        parameter->is_known_at_entry = parameter->type->kind == TYPE_NUMBER;
        return;
    }

    text *entry = &w->entry;
    parameter->spelling = spell_name(w, parameter);
    text_add(entry, keep_copy(w, &parameter->spelling, parameter->type));
    if (!parameter->extent.count) return;

    text_add(entry, keep_copy(w, &parameter->extent.offset, type_of_dtype(w, LW_UINT64)));
    text_add(entry, keep_copy(w, &parameter->extent.count, type_of_dtype(w, LW_UINT32)));
}

// Variables

static bool outlives_a_wait(const walker *w, const token *name) {
    const token *at = name;
    while (at < w->scope_end && !at->waits) at++;
    return at < w->scope_end || w->function->has_goto;
}

static extent add_kept_extent(walker *w) {
    extent kept = {add_kept_temporary(w, LW_UINT64)};
    kept.count = add_kept_temporary(w, LW_UINT32);
    text_format(&w->entry, " %s = %s = 0;", kept.offset, kept.count);
    return kept;
}

slot *choose_slot(walker *w, symbol *variable) {
    if (!is_resumable(w)) return NULL;

    bool is_shared = variable->space == SPACE_LOCAL && w->function->is_kernel;
    if (!is_shared && !outlives_a_wait(w, variable->name)) return NULL;

    slot *kept = add_slot(w, variable->type);
    kept->is_shared = is_shared;
    variable->spelling = spell_slot(w, kept, spell_name(w, variable));
    if (variable->extent.count) variable->extent = add_kept_extent(w);
    return kept;
}

static bool is_known_at_entry(const walker *w, const token *at) {
    if (is_one_of(at->text, "/ %")) return at[1].kind == TOKEN_NUMBER || at[1].constant;
    if (token_is(at, "*")) return !token_is(at + 1, ")"); // That would be a pointer's type.
    if (at->kind == TOKEN_PUNCTUATION) return is_one_of(at->text, "( ) + - << >> & | ^ ~");
    if (at->kind != TOKEN_WORD || at->constant) return true;

    const symbol *named = find_symbol(w, at->text, false);
    if (!named) return dtype_spelled(at->text) || is_one_of(at->text, RAW_ID_FUNCTIONS);
    return named->is_known_at_entry || named->is_enumerator ||
           (named->is_constant && named->space == SPACE_CONSTANT);
}

// Whether a variable always equals its initializer, which has just been read from `first` on, and
// that is plain arithmetic on constants, ids and the kernel's arguments.
static bool is_cheap_to_repeat(const walker *w, const symbol *variable, const token *first) {
    if (variable->type->kind != TYPE_NUMBER || may_change(variable->name, w->at, w->scope_end))
        return false;

    while (first < w->at && is_known_at_entry(w, first)) first++;
    return first == w->at;
}

// The compiler then sees how an index follows the thread's id, and can vectorise over the threads.
static void compute_at_entry(walker *w, symbol *variable, const token *first) {
    variable->is_known_at_entry = true;
    variable->spelling = spell_text(w, "lw_repeated_%d", w->made_names++);
    text_format(&w->temporaries, " const %s %s = %s;", snippet_type_name(variable->type->dtype),
                variable->spelling, spell_run(w, first, w->at - 1));
}

// No statement can stand between declarators, so the declaration ends there and starts again.
static void run_steps_after(walker *w, token *declarator_end) {
    if (!has_steps_after(w, declarator_end)) return;

    int32_t n = w->made_names++;
    surround(w, declarator_end, declarator_end, "",
             spell_text(w, ", *lw_specified_%d; %s __typeof__(*lw_specified_%d) *lw_unused_%d", n,
                        take_steps_after(w, declarator_end), n, n));
}

void move_to_slot(walker *w, symbol *variable, slot *kept, token *declarator_end,
                  const char *zero) {
    if (token_is(declarator_end + 1, "=") && is_cheap_to_repeat(w, variable, declarator_end + 2)) {
        compute_at_entry(w, variable, declarator_end + 2);
        kept->type = NULL;
        return;
    }

    kept->type = variable->type; // An array may have got its length.
    const char *start = spell_text(w, "LW_KEEP(%s, %d,", spell_name(w, variable), kept->number);
    surround(w, variable->name, variable->name, "(*", ")");
    run_steps_after(w, declarator_end);

    if (token_is(declarator_end + 1, "=")) {
        surround(w, declarator_end + 2, w->at - 1, start, ")");
    } else if (zero) {
        surround(w, declarator_end, declarator_end, "", spell_text(w, " = %s %s)", start, zero));
    }
}

// Only a pointer can lead back to a literal.
void keep_literal(walker *w, const operand *literal) {
    const token *before = literal->first - 1, *after = literal->last + 1;
    pass_brackets(&before, &after);
    if (!is_resumable(w) || (!token_is(before, "&") && !token_is(after, "."))) return;

    surround(w, literal->first, literal->last,
             spell_text(w, "LW_KEPT_LITERAL(%d,", add_slot(w, literal->type)->number), ")");
}

// Offsets

void lay_out_frame(walker *w, function *laid) {
    group_needs *needs = &laid->needs;
    for (const wait_point *each = laid->waits; each; each = each->earlier)
        if (each->callee && each->callee->needs.frame_bytes > needs->frame_bytes)
            needs->frame_bytes = each->callee->needs.frame_bytes;

    for (const slot *each = laid->slots; each; each = each->earlier) {
        if (!each->type || each->type->size == 0) continue;

        int64_t *end = each->is_shared ? &needs->local_bytes : &needs->frame_bytes;
        int64_t offset = aligned(*end, each->is_shared ? LOCAL_ALIGNMENT : each->type->alignment);
        *end = offset + each->type->size;
        text_format(w->helpers, "enum { lw_slot_%d = %" PRId64 " };\n", each->number, offset);
    }
    needs->frame_bytes = aligned(needs->frame_bytes, FRAME_ALIGNMENT);
    if (needs->frame_bytes > MAX_FRAME_BYTES)
        refuse_at(w, laid->name,
                  "`%s` keeps %" PRId64 " bytes across barriers, and the most is %d; "
                  "have helpers write large results through a pointer",
                  laid->name->text, needs->frame_bytes, MAX_FRAME_BYTES);
}
