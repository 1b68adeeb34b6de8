// Not every device has a stack, so no function may lead to itself. The variables along any chain of
// calls then have a known size, which must fit every device and a thread of the host.
#include "kernels/source/snippet/guard/walk.h"

#include <inttypes.h>

enum { MAX_PRIVATE_BYTES = 128 << 10, MAX_LOCAL_BYTES = 1 << 20 };

void count_bytes(walker *w, const c_type *type, memory_space space) {
    if (!w->function) return;

    *(space == SPACE_LOCAL ? &w->function->local_bytes : &w->function->private_bytes) += type->size;
}

static void check_call(walker *w, const function *caller, const call *made) {
    const token *at = &(token){.kind = TOKEN_WORD, .line = made->line};
    const char *name = made->callee->name->text;
    if (!made->callee->is_defined) refuse_at(w, at, "`%s` is declared, but never defined", name);
    if (!made->callee->is_entered) return;

    const char *way =
        made->callee == caller ? "" : spell_text(w, " through `%s`", caller->name->text);
    refuse_at(w, at, "`%s` calls itself%s, and not every device has a stack; write a loop", name,
              way);
}

static void check_sizes(walker *w, const function *checked) {
    int64_t bytes = checked->private_bytes + checked->callee_bytes;
    if (bytes > MAX_PRIVATE_BYTES)
        refuse_at(w, checked->name,
                  "the variables of `%s` and its helpers take %" PRId64
                  " bytes, and the most is %d; "
                  "put constant tables at file scope, and other data in arrays",
                  checked->name->text, bytes, MAX_PRIVATE_BYTES);
    if (checked->local_bytes > MAX_LOCAL_BYTES)
        refuse_at(w, checked->name,
                  "`%s` has %" PRId64 " bytes of local memory, and the most is %d",
                  checked->name->text, checked->local_bytes, MAX_LOCAL_BYTES);
}

// Its callees are finished.
static void finish(walker *w, function *finished) {
    check_sizes(w, finished);
    number_stops(w, finished);
    lay_out_frame(w, finished);
    finished->is_done = true;

    definition *defined = name_table_find(&w->in->first_definitions, finished->name->text);
    if (!defined) return;

    defined->private_bytes = finished->private_bytes + finished->callee_bytes;
    defined->needs = finished->needs;
}

// A depth-first search, whose stack is the chain of `caller`. It uses up the lists of calls.
static void search_from(walker *w, function *at) {
    while (at) {
        at->is_entered = true;
        function *callee = at->calls ? at->calls->callee : NULL;

        if (!callee) {
            finish(w, at);
            at = at->caller;
        } else if (callee->is_done && callee->is_defined) {
            int64_t bytes = callee->private_bytes + callee->callee_bytes;
            if (bytes > at->callee_bytes) at->callee_bytes = bytes;
            at->calls = at->calls->next;
        } else {
            check_call(w, at, at->calls);
            callee->caller = at;
            at = callee;
        }
    }
}

void check_call_graph(walker *w) {
    for (function *each = w->functions; each; each = each->next)
        if (!each->is_done) search_from(w, each);
}
