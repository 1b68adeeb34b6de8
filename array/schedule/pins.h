// The memory that only pending work keeps alive. A node is pinned once it has readers and no array.
#ifndef LANEWISE_ARRAY_SCHEDULE_PINS_H
#define LANEWISE_ARRAY_SCHEDULE_PINS_H

#include "array/schedule/node.h"

// For a node that has memory, or is a write to some.
void pin_if_left_locked(node *n);
void unpin_locked(node *n);

// Whether a few more arrays' worth is pinned than after the last call of recall_pinning_work.
bool is_too_much_pinned(void);

// Whether anything more is pinned, and `bytes` more would fill much of the pool. The pending work
// could then lack the room that it would have had at its call.
bool are_pins_in_the_way(const lw_device *device, int64_t bytes);

// A pin that has outlasted an attempt to free it is tolerated. Where there are many such, they
// count among the new ones only now and then.
typedef enum which_pins { NEW_PINS, ALL_PINS } which_pins;

// Puts the work that pins memory of `device` into its log.
void recall_pinning_work(const lw_device *device, which_pins which);

#endif
