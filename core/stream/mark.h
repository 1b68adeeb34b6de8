// Positions in the work of several queues, one for each.
//
// A queue numbers its operations from 1 with tickets. A list of marks only ever gains entries,
// at most one for each queue of the device, so it is read and written without a lock.
#ifndef LANEWISE_CORE_STREAM_MARK_H
#define LANEWISE_CORE_STREAM_MARK_H

#include <stdatomic.h>
#include <stdint.h>

typedef struct queue queue;

typedef struct mark {
    queue *queue;
    _Atomic uint64_t ticket; // Zero stands for no work.
    struct mark *next;
} mark;

typedef struct mark_list {
    _Atomic(mark *) first;
} mark_list;

// Raises `ticket` to `at_least`, unless another thread has raised it further.
void ticket_advance(_Atomic uint64_t *ticket, uint64_t at_least);

// The mark for `owner`, or NULL.
mark *marks_find(const mark_list *marks, const queue *owner);

// The mark for `owner`, which is added if need be. Fails for a lack of memory.
mark *marks_get(mark_list *marks, queue *owner);

void marks_free(mark_list *marks);

#endif
