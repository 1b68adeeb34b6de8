#include "array/plan/steps.h"

#include "core/base/error.h"
#include "core/device/device.h"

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

static step empty_step(int32_t last) {
    return (step){last, .copied_from = NO_SLOT, .copied_to = NO_SLOT, .first_born = NO_SLOT,
                  .first_dying = NO_SLOT};
}

static lw_status add_step(plan *made, step added) {
    added.command_end = made->script.commands.count;
    added.result_end = made->results.count;
    return vector_push(&made->steps, added);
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
            TRY(vector_push(&made->causes, (cause){NO_SLOT, in->word,
                                                   in->opcode == OP_CHECK ? p->origins[i] : NO_ENTRY}));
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
        TRY(vector_push(&made->arrivals, (arrival){each->entry, home, now}));
    }

    for (const pending_write *each = d->writes; each < d->writes + d->count.writes; each++) {
        bool is_aside = each->entry == NO_ENTRY;
        bool is_part = !is_aside && !of->segment->entries.at[each->entry].covers;
        TRY(add_result(made, d->finished, each->to.slot, is_part));
        if (!is_aside) TRY(vector_push(&made->arrivals, (arrival){each->entry, each->to.slot, now}));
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
        int32_t older = each->entry == NO_ENTRY ? NO_ENTRY : older_value(s, &s->entries.at[each->entry]);
        if (older != NO_ENTRY) touch(made, now, d->planning->homes[older]);
    }
}

lw_status add_pass_step(plan *made, const draft *d, int32_t last) {
    const pass *p = d->finished;
    script *commands = &made->script;
    int32_t first_command = commands->commands.count, first_scratch = commands->slots.all.count;
    TRY(check_room(commands, p));
    TRY(add_arrivals(made, d));
    TRY(script_add_pass(commands, p, &d->planned));
    TRY(add_lifetimes(made));

    step added = empty_step(last);
    added.in_place = writes_in_place(p);
    added.is_long = may_take_long(p);
    added.has_checks = p->flag_words > 0;

    bool relies_on_alignment = false;
    for (int32_t i = first_command; i < commands->commands.count; i++) {
        added.bytes += command_bytes(commands->commands.at[i]);
        relies_on_alignment |= command_is_aligned(commands->commands.at[i]);
    }
    assume_alignments(made, p, relies_on_alignment);

    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        if (!each->is_index) touch(made, &added, each->slot);
    for (int32_t slot = first_scratch; slot < commands->slots.all.count; slot++)
        touch(made, &added, slot);
    keep_older_values(made, &added, d);
    return add_step(made, added);
}

lw_status add_copy_step(plan *made, int32_t from, int32_t to, int32_t write) {
    TRY(add_lifetimes(made));
    TRY(vector_push(&made->causes, (cause){from}));
    TRY(vector_push(&made->results, (result){to, false, made->causes.count}));

    step added = empty_step(write);
    added.copied_from = from;
    added.copied_to = to;
    added.bytes = 2 * made->script.slots.all.at[to].bytes;
    touch(made, &added, from);
    touch(made, &added, to);

    if (made->script.explained) explain_copy(added.bytes / 2, made->script.explained);
    return add_step(made, added);
}

void end_lifetimes(plan *made, const segment *s) {
    VECTOR_EACH (each, &made->arrivals)
        if (s->entries.at[each->entry].is_kept) made->lifetimes.at[each->slot].last_step = INT32_MAX;

    for (int32_t slot = made->inputs.count; slot < made->lifetimes.count; slot++) {
        lifetime *life = &made->lifetimes.at[slot];
        if (life->last_step < 0 || life->last_step >= made->steps.count) continue;

        life->next_dying = made->steps.at[life->last_step].first_dying;
        made->steps.at[life->last_step].first_dying = slot;
    }
}
