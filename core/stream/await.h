// Waits that can be interrupted.
//
// A driver's own waits cannot be, so these poll until one of those would be short, and the caller
// then makes it. They return at once if no check is set, or if only short work has been queued.
#ifndef LANEWISE_CORE_STREAM_AWAIT_H
#define LANEWISE_CORE_STREAM_AWAIT_H

#include "core/stream/history.h"

// For the work on `target`, which is one of `queues`.
lw_status queue_await(queue_list *queues, queue *target);

lw_status queues_await(queue_list *queues);

// For the work that has used a piece of memory.
lw_status history_await(queue_list *queues, const history *past);

lw_status queue_event_await(const queue_event *event);

#endif
