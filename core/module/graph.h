// A driver's graph: a chain of launches that is queued by one call. The core keeps a copy of what
// each node holds, so that the driver is told only of those that change.
#ifndef LANEWISE_CORE_MODULE_GRAPH_H
#define LANEWISE_CORE_MODULE_GRAPH_H

#include "core/module/module.h"
#include "core/stream/queue.h"

typedef struct launch_step {
    kernel *launched;
    lw_driver_launch request;

    // For the trace.
    const char *operations;
    uint64_t bytes;
} launch_step;

typedef struct graph_node {
    launch_step step; // The graph is among the users of its kernel's module.
    void *room;       // For the step's arguments and their values.
    size_t room_size;
} graph_node;

typedef struct graph {
    queue *target;
    lw_driver_graph *handle;

    // For graph_cache.h.
    uint64_t key;
    TAILQ_ENTRY(graph) by_use;

    size_t count;
    graph_node nodes[];
} graph;

bool device_has_graphs(const connection *device);

// A graph of `count` nodes that hold nothing yet. NULL on failure.
graph *graph_create(queue *target, size_t count);

// Gives each node its step, and queues them all. After a failure nothing has been queued, and the
// graph can only be destroyed.
lw_status graph_run(graph *chain, const launch_step *steps);

// Work that it has queued runs to its end.
void graph_destroy(graph *unused);

#endif
