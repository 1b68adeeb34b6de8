// Replay: a sequence of kernels that recurs on a queue becomes a graph, which later batches with
// the same kernels only patch.
#ifndef LANEWISE_CORE_MODULE_GRAPH_CACHE_H
#define LANEWISE_CORE_MODULE_GRAPH_CACHE_H

#include "core/base/lock.h"
#include "core/module/graph.h"

enum { SIGHTING_SETS = 256, SIGHTINGS_PER_SET = 4 };

// How often a sequence without a graph has come.
typedef struct sighting {
    uint32_t tag;
    int32_t count;
} sighting;

typedef TAILQ_HEAD(graph_list, graph) graph_list;

typedef struct graph_cache {
    mutex lock;
    graph_list graphs; // The latest first. One that a thread is using is not listed.
    size_t graph_count, node_count;
    sighting sightings[SIGHTING_SETS][SIGHTINGS_PER_SET]; // The newest of each set first.
} graph_cache;

// Fills `out`, which is zeroed.
void graph_cache_init(graph_cache *out);
void graph_cache_destroy(graph_cache *cache);

// Destroys the graphs, and so lets go of their kernels.
void graph_cache_clear(graph_cache *cache);

// Queues the steps as a graph if that pays, between uses_begin and uses_end. Otherwise, and if it
// fails, it queues nothing, leaves no error, and gives false.
bool graph_cache_replay(graph_cache *cache, queue *target, size_t count, const launch_step *steps);

#endif
