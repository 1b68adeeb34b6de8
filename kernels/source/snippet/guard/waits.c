// Lets a device that runs a group's threads in turn run barriers. A thread that comes to one
// returns from all its functions with the number of that stop. When the others have stopped too, it
// is called again, and each function jumps to where it was. frames.c keeps the variables meanwhile.
//
// A wait is a call of lw_barrier, or of a function that leads to one. No jump can go into an
// expression, so a wait moves out, into a step: statements that run before the expression's own.
// What C evaluates earlier moves out too:
//
//     x = a++ + f(y);        { kept = a++; lw_resume_1: result = f(y); ...; x = kept + result; }
#include "kernels/source/snippet/guard/walk.h"

#include "waits.text.h"

#include <inttypes.h>

enum { MAX_STOPS = 1 << 20 };

// Steps

static void add_step(walker *w, const token *place, const char *statements) {
    moved_step **link = &w->steps;
    while (*link && (*link)->place > place) link = &(*link)->earlier;

    moved_step *added = walk_allocate(w, sizeof *added);
    *added = (moved_step){place, statements, *link};
    *link = added;
}

bool has_steps_after(const walker *w, const token *at) {
    return w->steps && w->steps->place > at;
}

bool has_steps_in(const walker *w, const operand *x) {
    const moved_step *at = w->steps;
    while (at && at->place > x->last) at = at->earlier;
    return at && at->place >= x->first;
}

const char *take_steps_after(walker *w, const token *at) {
    const char *all = "";
    for (; has_steps_after(w, at); w->steps = w->steps->earlier)
        all = spell_text(w, "%s %s", w->steps->statements, all);
    return all;
}

void evaluate_in_step(walker *w, const operand *x, const token *place) {
    if (x->is_constant || !is_arithmetic(x->type)) return;

    const char *kept = add_kept_temporary(w, x->type->dtype);
    const char *earlier = place < x->first ? take_steps_after(w, x->first - 2) : "";
    add_step(w, place,
             spell_text(w, "%s %s = (%s);", earlier, kept, spell_run(w, x->first, x->last)));
    cover_tokens(w, x->first, x->last, kept);
}

void keep_in_step(walker *w, const operand *x) {
    if (x->is_constant) return;

    const char *kept = spell_text(w, "lw_given_value_%d", w->made_names++);
    const char *declaration =
        spell_text(w, "__auto_type %s = (%s);", kept, spell_run(w, x->first, x->last));
    add_step(w, x->last, spell_text(w, "%s%s", declaration, keep_copy(w, &kept, x->type)));
    cover_tokens(w, x->first, x->last, kept);
}

void discard_in_step(walker *w, token *first, token *last) {
    if (!has_steps_after(w, last)) return;

    add_step(w, last, spell_text(w, "%s;", spell_run(w, first, last)));
    cover_tokens(w, first, last, "(void)0");
}

// The steps declare variables that are used after them, so they get no block of their own.
void make_steps_conditional(walker *w, const operand *condition, const token *if_true_end,
                            const token *if_false_end) {
    if (!has_steps_after(w, condition->last)) return;

    int32_t n = w->made_names++;
    const char *kept = add_kept_temporary(w, LW_BOOL);
    add_step(w, condition->last,
             spell_text(w, "if (!(%s = (%s))) goto lw_else_%d;", kept,
                        spell_run(w, condition->first, condition->last), n));
    add_step(w, if_true_end, spell_text(w, "goto lw_end_%d; lw_else_%d:;", n, n));
    add_step(w, if_false_end, spell_text(w, "lw_end_%d:;", n));
    cover_tokens(w, condition->first, condition->last, kept);
}

// Waits

void move_wait_to_step(walker *w, const operand *made, const function *callee) {
    wait_point *added = walk_allocate(w, sizeof *added);
    *added = (wait_point){w->made_names++, callee, w->function->waits};
    w->function->waits = added;

    int32_t n = added->number;
    const char *result = "(void)0";
    const char *statements = spell_text(w, "LW_WAIT_AT_BARRIER(%d)", n);
    if (callee) {
        const char *declaration = "", *keeping = "";
        if (made->type->kind != TYPE_VOID) {
            result = spell_text(w, "lw_result_%d", n);
            declaration = spell_text(w, "__auto_type %s =", result);
            keeping = keep_copy(w, &result, made->type);
        }
        statements = spell_text(w, "lw_resume_%d:; %s %s; LW_LEAVE_IF_STOPPED(%d)%s", n,
                                declaration, spell_run(w, made->first, made->last), n, keeping);
    }

    add_step(w, made->last, statements);
    cover_tokens(w, made->first, made->last, result);
}

// Functions

void make_resumable(walker *w, token *open, token *close) {
    for (const wait_point *each = w->function->waits; each; each = each->earlier)
        text_format(&w->scratch, " LW_RESUME(%d)", each->number);
    surround(w, open, open, "", take_scratch(w));

    w->scratch = w->entry;
    w->entry = (text){0};
    surround(w, open, open, "", take_scratch(w));
    surround(w, close, close, "lw_leave:; ", "");
    add_helper_text(w, "waits", waits_text);
}

static int64_t stops_of(const wait_point *wait) {
    return wait->callee ? wait->callee->needs.stop_count : 1;
}

// Each barrier is a stop for each chain of calls that leads to it.
void number_stops(walker *w, function *numbered) {
    int64_t count = 0;
    for (const wait_point *each = numbered->waits; each; each = each->earlier)
        count += stops_of(each);
    if (count > MAX_STOPS)
        refuse_at(w, numbered->name, "`%s` has more than %d ways to a barrier; write loops",
                  numbered->name->text, MAX_STOPS);

    numbered->needs.stop_count = count;
    for (const wait_point *each = numbered->waits; each; each = each->earlier) {
        count -= stops_of(each);
        text_format(w->helpers, "enum { lw_stops_before_%d = %" PRId64 " };\n", each->number,
                    count);
    }
}
