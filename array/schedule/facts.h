// Derives the facts of a value, and from them how a fold groups its elements.
#ifndef LANEWISE_ARRAY_SCHEDULE_FACTS_H
#define LANEWISE_ARRAY_SCHEDULE_FACTS_H

#include "array/schedule/node.h"

// For a value that lies in memory of its own from here on.
void settle_facts(node *n);

// For a new operation that has its inputs.
void derive_facts_locked(node *n);

// The `widest` of a fold's fold_order, whose distances are its own; or 0 if no order can show.
int32_t widest_of_order(const node *n);

#endif
