// Replay: a sequence of kernels that recurs on a queue becomes a graph, which later batches with
// the same kernels only patch. Other batches go piece by piece through a few general graphs, whose
// nodes change their kernels too.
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

// Queues as many of the steps as it pays to, from the first on, and gives their number. It is
// called between uses_begin and uses_end. A failure only makes the number smaller, and leaves no
// error.
size_t graph_cache_replay(graph_cache *cache, queue *target, size_t count,
                          const launch_step *steps);

#endif
