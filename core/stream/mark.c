#include "core/stream/mark.h"

#include "core/base/error.h"

#include <stdlib.h>

void ticket_advance(_Atomic uint64_t *ticket, uint64_t at_least) {
    uint64_t present = atomic_load(ticket);
    while (present < at_least) {
        if (atomic_compare_exchange_weak(ticket, &present, at_least)) return;
    }
}

static mark *find_from(mark *entry, const queue *owner) {
    while (entry && entry->queue != owner) entry = entry->next;
    return entry;
}

mark *marks_find(const mark_list *marks, const queue *owner) {
    return find_from(marks->first, owner);
}

mark *marks_get(mark_list *marks, queue *owner) {
    mark *found = marks_find(marks, owner);
    if (found) return found;

    mark *added = allocate(sizeof *added);
    if (!added) return NULL;
    added->queue = owner;

    // Each failed exchange brings the present list, to which another thread may have added it.
    while (!atomic_compare_exchange_strong(&marks->first, &added->next, added)) {
        found = find_from(added->next, owner);
        if (!found) continue;

        free(added);
        return found;
    }
    return added;
}

void marks_free(mark_list *marks) {
    mark *entry = marks->first;
    while (entry) {
        mark *next = entry->next;
        free(entry);
        entry = next;
    }
}
