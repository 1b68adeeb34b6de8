#include "core/stream/history.h"

#include "core/base/error.h"
#include "core/base/waiting.h"

static lw_status follow_all(queue *target, const mark_list *marks) {
    for (const mark *position = marks->first; position; position = position->next) {
        TRY(queue_follow(target, position));
    }
    return LW_OK;
}

// Once the memory is no longer exposed, the wait counts as a write, which later uses can follow.
static lw_status follow_unseen(history *past, queue *target) {
    if (!past->unseen_work_on || !can_follow_context(target->device)) return LW_OK;

    bool is_over = past->exposures == 0;
    TRY(queue_follow_context(target));
    if (!is_over) return LW_OK;

    mark *written = marks_get(&past->writes, target);
    if (!written) return LW_ERROR_MEMORY;

    ticket_advance(&written->ticket, queue_take_ticket(target));
    past->unseen_work_on = NULL;
    return LW_OK;
}

lw_status history_follow_writes(history *past, queue *target) {
    announce_wait();
    TRY(follow_unseen(past, target));
    return follow_all(target, &past->writes);
}

static lw_status begin_use(queue *target, memory_use *use) {
    history *past = use->history;
    if (past->mapping) TRY(mapping_begin_use(past->mapping, target, use->is_copy));

    TRY(follow_all(target, &past->writes));
    if (use->is_write) TRY(follow_all(target, &past->reads));

    use->mark = marks_get(use->is_write ? &past->writes : &past->reads, target);
    return use->mark ? LW_OK : LW_ERROR_MEMORY;
}

lw_status uses_begin(queue *target, size_t count, memory_use *uses) {
    announce_wait();
    bool follows_context = false;
    for (memory_use *use = uses; use < uses + count; use++) {
        bool is_exposed = use->history->exposures > 0;
        if (!is_exposed || !follows_context) TRY(follow_unseen(use->history, target));
        follows_context |= is_exposed;

        TRY(begin_use(target, use));
    }
    return LW_OK;
}

static void forget_other_queues(mark_list *marks, const queue *kept) {
    for (mark *position = marks->first; position; position = position->next) {
        if (position->queue != kept && position->ticket != 0) position->ticket = 0;
    }
}

static lw_status end_mapped_uses(queue *target, size_t count, const memory_use *uses) {
    for (const memory_use *use = uses; use < uses + count; use++) {
        mapping *host = use->history->mapping;
        if (host) TRY(mapping_end_use(host, target, use->is_write));
    }
    return LW_OK;
}

lw_status uses_end(queue *target, size_t count, const memory_use *uses) {
    uint64_t ticket = queue_take_ticket(target);
    bool has_mapping = false, is_exposed = false;

    for (const memory_use *use = uses; use < uses + count; use++) {
        ticket_advance(&use->mark->ticket, ticket);
        has_mapping |= use->history->mapping != NULL;
        is_exposed |= use->history->exposures > 0;
        if (!use->is_write) continue;

        // Whatever follows this write follows all that came before it.
        forget_other_queues(&use->history->writes, target);
        forget_other_queues(&use->history->reads, target);
    }

    if (is_exposed) TRY(queue_lead_context(target));
    return has_mapping ? end_mapped_uses(target, count, uses) : LW_OK;
}

static bool all_before(const mark_list *marks, const queue *target) {
    const mark *position = marks->first;
    while (position && queue_is_after(target, position)) position = position->next;
    return !position;
}

bool history_is_before(const history *past, const queue *target) {
    return all_before(&past->writes, target) && all_before(&past->reads, target);
}

static bool all_finished(const mark_list *marks) {
    const mark *position = marks->first;
    while (position && mark_is_finished(position)) position = position->next;
    return !position;
}

bool history_is_finished(const history *past) {
    return !past->unseen_work_on && all_finished(&past->writes) && all_finished(&past->reads);
}

static lw_status synchronize_all(const mark_list *marks) {
    for (const mark *position = marks->first; position; position = position->next) {
        if (!mark_is_finished(position)) TRY(queue_synchronize(position->queue));
    }
    return LW_OK;
}

static lw_status synchronize_own(const history *past) {
    if (past->mapping) TRY(mapping_await_copy(past->mapping));
    TRY(synchronize_all(&past->writes));
    return synchronize_all(&past->reads);
}

static lw_status synchronize_unseen(const history *past) {
    const connection *device = past->unseen_work_on;
    return device && can_follow_context(device) ? context_synchronize(device) : LW_OK;
}

lw_status history_synchronize(const history *past) {
    TRY(synchronize_unseen(past));
    return synchronize_own(past);
}

void history_drain(const history *past) {
    saved_error saved = error_save();
    synchronize_own(past);
    error_restore(saved);
}

void history_drain_unseen(const history *past) {
    saved_error saved = error_save();
    synchronize_unseen(past);
    error_restore(saved);
}

void history_free(history *past) {
    marks_free(&past->writes);
    marks_free(&past->reads);
}
