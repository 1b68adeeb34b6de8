#include "core/module/graph_cache.h"

#include "core/base/error.h"

#include <string.h>

// Launching a graph costs the host about as much as one kernel, and building one about as much as
// launching its kernels twice.
enum { MIN_NODES = 4, SIGHTINGS_TO_BUILD = 3 };

// A sequence whose graph has failed or been evicted waits this much longer for the next.
enum { SIGHTINGS_TO_REBUILD = 16 };

// The driver keeps some kilobytes for each node, outside the pool.
enum { MAX_GRAPHS = 256, MAX_NODES = 16384 };

void graph_cache_init(graph_cache *out) {
    mutex_init(&out->lock);
    TAILQ_INIT(&out->graphs);
}

// The lock is held.
static graph *unlist(graph_cache *cache, graph *listed) {
    TAILQ_REMOVE(&cache->graphs, listed, by_use);
    cache->graph_count--;
    cache->node_count -= listed->count;
    return listed;
}

static graph *take_surplus(graph_cache *cache, size_t kept_graphs) {
    LOCK(&cache->lock);
    bool fits = cache->graph_count <= kept_graphs && cache->node_count <= MAX_NODES;
    return fits ? NULL : unlist(cache, TAILQ_LAST(&cache->graphs, graph_list));
}

static void trim(graph_cache *cache, size_t kept_graphs) {
    for (graph *oldest; (oldest = take_surplus(cache, kept_graphs));) graph_destroy(oldest);
}

void graph_cache_clear(graph_cache *cache) {
    trim(cache, 0);
}

void graph_cache_destroy(graph_cache *cache) {
    graph_cache_clear(cache);
    mutex_destroy(&cache->lock);
}

// False if a kernel may be unloaded whatever its users. Two sequences may have one key, as a node
// can change its kernel too.
static bool key_of(const queue *target, size_t count, const launch_step *steps, uint64_t *key) {
    static const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    *key = (uintptr_t)target;
    for (size_t i = 0; i < count; i++) {
        if (!steps[i].launched->owner->is_cached) return false;
        *key = (*key ^ *key >> 29 ^ (uintptr_t)steps[i].launched) * golden_ratio;
    }
    return true;
}

static graph *take(graph_cache *cache, const queue *target, size_t count, uint64_t key) {
    LOCK(&cache->lock);
    for (graph *each = TAILQ_FIRST(&cache->graphs); each; each = TAILQ_NEXT(each, by_use)) {
        if (each->key == key && each->target == target && each->count == count)
            return unlist(cache, each);
    }
    return NULL;
}

static void put(graph_cache *cache, graph *used) {
    LOCK(&cache->lock);
    TAILQ_INSERT_HEAD(&cache->graphs, used, by_use);
    cache->graph_count++;
    cache->node_count += used->count;
}

// The lock is held.
static sighting *sighting_of(graph_cache *cache, uint64_t key) {
    sighting *set = cache->sightings[(key >> 48) % SIGHTING_SETS];
    uint32_t tag = (uint32_t)(key >> 16);
    for (int i = 0; i < SIGHTINGS_PER_SET; i++)
        if (set[i].tag == tag) return &set[i];

    memmove(set + 1, set, (SIGHTINGS_PER_SET - 1) * sizeof *set);
    set[0] = (sighting){tag};
    return set;
}

// Counts one more sighting.
static bool has_recurred(graph_cache *cache, uint64_t key) {
    LOCK(&cache->lock);
    sighting *seen = sighting_of(cache, key);
    if (++seen->count < SIGHTINGS_TO_BUILD) return false;

    seen->count -= SIGHTINGS_TO_REBUILD;
    return true;
}

static bool replay(graph_cache *cache, queue *target, size_t count, const launch_step *steps,
                   uint64_t key) {
    graph *chain = take(cache, target, count, key);
    bool is_new = !chain && has_recurred(cache, key);
    if (is_new) chain = graph_create(target, count);
    if (!chain) return false;

    if (graph_run(chain, steps) != LW_OK) {
        graph_destroy(chain);
        return false;
    }

    chain->key = key;
    put(cache, chain);
    if (is_new) trim(cache, MAX_GRAPHS);
    return true;
}

bool graph_cache_replay(graph_cache *cache, queue *target, size_t count, const launch_step *steps) {
    uint64_t key = 0;
    if (count < MIN_NODES || count > MAX_NODES || !device_has_graphs(target->device)) return false;
    if (!key_of(target, count, steps, &key)) return false;

    saved_error saved = error_save();
    bool is_queued = replay(cache, target, count, steps, key);
    error_restore(saved);

    if (is_queued) connection_count(target->device, COUNTER_REPLAYS, 1);
    return is_queued;
}
