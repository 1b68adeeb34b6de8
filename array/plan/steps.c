#include "array/plan/steps.h"

#include "core/base/error.h"
#include "core/device/device.h"
#include "kernels/ir/list.h"

// A smaller pass gains nothing from aligned accesses that is worth another plan.
enum { LEAST_ALIGNED_ELEMENTS = 1 << 15 };

// A slot that has no lifetime yet is born in the step that is added next.
static lw_status add_lifetimes(plan *made) {
    while (made->lifetimes.count < made->script.slots.all.count)
        TRY(vector_push(&made->lifetimes, (lifetime){-1, NO_SLOT, NO_SLOT}));
    return LW_OK;
}

static void touch(plan *made, step *now, int32_t slot) {
    lifetime *life = &made->lifetimes.at[slot];
    if (life->last_step < 0 && slot >= made->inputs.count) {
        life->next_born = now->first_born;
        now->first_born = slot;
    }
    life->last_step = made->steps.count;
}

static const step empty_step = {
    .copied_from = NO_SLOT, .copied_to = NO_SLOT, .first_born = NO_SLOT, .first_dying = NO_SLOT};

lw_status step_writer_init(plan *made, const segment *s, step_writer *out) {
    out->made = made;
    out->makes_lists =
        device_capabilities(made->script.device)->gpu && !made->is_modest && !involves_checks(s);

    out->next = empty_step;
    out->listed = 0;
    out->first = pass_create();
    out->list = pass_create();
    out->arranged = pass_create();
    return out->first && out->list && out->arranged ? LW_OK : LW_ERROR_MEMORY;
}

void step_writer_free(step_writer *w) {
    pass_release(w->first);
    pass_release(w->list);
    pass_release(w->arranged);
}

static lw_status end_step(step_writer *w) {
    step ended = w->next;
    ended.command_end = w->made->script.commands.count;
    ended.result_end = w->made->results.count;
    w->next = empty_step;
    return vector_push(&w->made->steps, ended);
}

static lw_status add_result(plan *made, const pass *p, int32_t slot, bool keeps_faults) {
    int32_t first = made->steps.count ? made->steps.at[made->steps.count - 1].result_end : 0;
    for (int32_t i = first; i < made->results.count; i++) {
        if (made->results.at[i].slot != slot) continue;

        made->results.at[i].keeps_faults &= keeps_faults;
        return LW_OK;
    }

    bool is_source[MAX_INSTRUCTIONS];
    find_sources(p, slot, is_source);
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        if (!is_source[i] || is_write(in)) continue;

        if (has_operand(in) && in->opcode != OP_INDEX)
            TRY(vector_push(&made->causes, (cause){p->operands[in->subject].slot}));
        if (can_fault(in))
            TRY(vector_push(&made->causes, (cause){NO_SLOT, in->word, p->origins[i]}));
    }
    return vector_push(&made->results, (result){slot, keeps_faults, made->causes.count});
}

static lw_status add_arrivals(plan *made, const draft *d) {
    const planning *of = d->planning;
    int32_t now = made->steps.count;

    for (const member *each = d->members; each < d->members + d->count.members; each++) {
        int32_t home = of->homes[each->entry];
        if (home == NO_SLOT) continue;

        TRY(add_result(made, d->finished, home, false));
        TRY(vector_push(&made->arrivals, (arrival){each->entry, home, now, now}));
    }

    for (const pending_write *each = d->writes; each < d->writes + d->count.writes; each++) {
        const statement *own = &each->of;
        bool is_part = own->part == PIECE
                           ? own->piece > 0
                           : own->part != PUT_ASIDE && !of->segment->entries.at[own->entry].covers;
        TRY(add_result(made, d->finished, each->to.slot, is_part));
        if (!is_last_part(of->segment, own)) continue;

        int32_t first = own->part == WHOLE ? now : own->first_step;
        TRY(vector_push(&made->arrivals, (arrival){own->entry, each->to.slot, now, first}));
    }
    return LW_OK;
}

static void assume_alignments(plan *made, const pass *p, bool is_relied_on) {
    int64_t elements = 1;
    for (int32_t axis = 0; axis < p->ndim; axis++) elements *= p->shape[axis];
    if (!is_relied_on && elements < LEAST_ALIGNED_ELEMENTS) return;

    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        if (each->use != NO_USE) assume_alignment(&made->assumed, each->use);
}

// A result that the pool could never hold gets the pool's refusal, before any kernel is compiled.
static lw_status check_room(const script *commands, const pass *p) {
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++) {
        uint64_t bytes = each->written ? (uint64_t)commands->slots.all.at[each->slot].bytes : 0;
        if (each->in_place || commands->explained || bytes <= device_pool_limit(commands->device))
            continue;

        LW_AUTO(lw_buffer) *refused = lw_buffer_create(commands->device, bytes);
        if (!refused) return lw_error_status();
    }
    return LW_OK;
}

// Until a write has been made, a failure falls back on the older value.
static void keep_older_values(plan *made, step *now, const draft *d) {
    const segment *s = d->planning->segment;
    for (const pending_write *each = d->writes; each < d->writes + d->count.writes; each++) {
        const entry *e = &s->entries.at[each->of.entry];
        int32_t older = e->kind == NODE_WRITE ? older_value(s, e) : NO_ENTRY;
        if (older != NO_ENTRY) touch(made, now, d->planning->homes[older]);
    }
}

// Gives the next step the commands of a pass, and ends it.
static lw_status add_commands(step_writer *w, const pass *p, const pass_plan *planned) {
    plan *made = w->made;
    script *commands = &made->script;
    int32_t first_command = commands->commands.count, first_scratch = commands->slots.all.count;
    TRY(check_room(commands, p));
    TRY(script_add_pass(commands, p, planned));
    TRY(add_lifetimes(made));

    step *added = &w->next;
    added->in_place = writes_in_place(p);
    added->is_long = may_take_long(p);
    added->has_checks = p->flag_words > 0;

    bool relies_on_alignment = false;
    for (int32_t i = first_command; i < commands->commands.count; i++) {
        added->bytes += command_bytes(commands->commands.at[i]);
        relies_on_alignment |= command_is_aligned(commands->commands.at[i]);
    }
    assume_alignments(made, p, relies_on_alignment);

    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        if (!each->is_index) touch(made, added, each->slot);
    for (int32_t slot = first_scratch; slot < commands->slots.all.count; slot++)
        touch(made, added, slot);
    return end_step(w);
}

// Lists

lw_status end_list(step_writer *w) {
    int32_t listed = w->listed;
    w->listed = 0;
    if (listed == 0) return LW_OK;

    pass *whole = listed == 1 ? w->first : w->list;
    TRY(plan_pass(w->made->script.device, whole, &w->planned));
    TRY(add_commands(w, whole, &w->planned));
    pass_clear(w->list);
    return LW_OK;
}

static lw_status join_list(step_writer *w, const pass *p, bool *has_joined) {
    *has_joined = w->listed > 0 && list_has_room(w->list, p);
    if (!*has_joined) return LW_OK;

    pass_copy(w->list, w->arranged);
    list_append(w->arranged, p);
    TRY(plan_pass(w->made->script.device, w->arranged, &w->planned));
    *has_joined = plan_can_run(&w->planned);
    return LW_OK;
}

lw_status add_pass_step(step_writer *w, const draft *d, int32_t last) {
    const pass *p = d->finished;
    bool is_small = w->makes_lists && can_be_listed(p), has_joined = false;
    if (is_small) TRY(join_list(w, p, &has_joined));
    if (!has_joined) TRY(end_list(w));

    w->next.entry = last;
    TRY(add_lifetimes(w->made));
    TRY(add_arrivals(w->made, d));
    keep_older_values(w->made, &w->next, d);
    if (!is_small) return add_commands(w, p, &d->planned);

    if (w->listed++ == 0) pass_copy(p, w->first);
    list_append(w->list, p);
    return LW_OK;
}

lw_status add_copy_step(step_writer *w, int32_t from, int32_t to, int32_t write) {
    plan *made = w->made;
    TRY(end_list(w));
    TRY(add_lifetimes(made));
    TRY(vector_push(&made->causes, (cause){from}));
    TRY(vector_push(&made->results, (result){to, false, made->causes.count}));

    int64_t bytes = made->script.slots.all.at[to].bytes;
    w->next.entry = write;
    w->next.copied_from = from;
    w->next.copied_to = to;
    w->next.bytes = 2 * bytes;
    touch(made, &w->next, from);
    touch(made, &w->next, to);

    if (made->script.explained) explain_copy(bytes, made->script.explained);
    return end_step(w);
}

lw_status end_steps(step_writer *w, const segment *s) {
    plan *made = w->made;
    TRY(end_list(w));

    VECTOR_EACH (each, &made->arrivals) {
        if (s->entries.at[each->entry].is_kept)
            made->lifetimes.at[each->slot].last_step = INT32_MAX;
        if (each->first_step == each->step) continue;

        VECTOR_EACH (life, &made->lifetimes)
            if (life->last_step >= each->first_step && life->last_step < each->step)
                life->last_step = each->step;
    }

    for (int32_t slot = made->inputs.count; slot < made->lifetimes.count; slot++) {
        lifetime *life = &made->lifetimes.at[slot];
        if (life->last_step < 0 || life->last_step >= made->steps.count) continue;

        life->next_dying = made->steps.at[life->last_step].first_dying;
        made->steps.at[life->last_step].first_dying = slot;
    }
    return LW_OK;
}
