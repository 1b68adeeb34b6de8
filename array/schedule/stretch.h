// A stretch is the nodes that one run computes, and their description as a segment.
#ifndef LANEWISE_ARRAY_SCHEDULE_STRETCH_H
#define LANEWISE_ARRAY_SCHEDULE_STRETCH_H

#include "array/schedule/log.h"

typedef struct stretch {
    VECTOR(node *) chosen; // The latest first. They are marked, and not held.
    VECTOR(node *) nodes;  // Of each entry. They are held.
    segment described;
    const char **calls; // Of each entry, for a stretch that outlives its nodes. Otherwise NULL.
} stretch;

// An empty one, in the memory of an earlier one.
stretch *stretch_create(void);
void stretch_release(stretch *unused);
LW_DEFINE_AUTO(stretch)

// For one that was simply allocated.
void stretch_free(stretch *unused);

// Describes the chosen nodes, and the buffers that they read.
lw_status stretch_describe_locked(stretch *s);

// Adds the callees to the segment.
lw_status stretch_link(stretch *s);

void stretch_clear_locked(stretch *s, node **dead);

#endif
