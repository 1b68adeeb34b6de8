// What a flush computes, and what of that it stores.
//
// It runs all writes and all that has been asked for. Any other value that can still be reached
// stays pending, unless it is better stored now:
//
//   1. It reads what a write overwrites, and is cheaper to keep than the old elements are.
//   2. It keeps alive more memory than it takes, and memory is wanted back.
//   3. Its expression has grown deep.
//   4. It is a reduce that is computed anyway, or work that is being done for the second time.
//
// This looks at who holds a value, so it may change what is stored and when. It changes no result.
#ifndef LANEWISE_ARRAY_SCHEDULE_CHOOSE_H
#define LANEWISE_ARRAY_SCHEDULE_CHOOSE_H

#include "array/schedule/flush.h"
#include "array/schedule/stretch.h"

// Chooses among the nodes of a log up to `last`, and describes them in `out`, which is empty.
lw_status choose_locked(node *last, const request *wanted, stretch *out);

#endif
