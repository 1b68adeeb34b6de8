#include "core/module/graph_cache.h"

#include "core/base/count_of.h"
#include "core/base/error.h"

#include <string.h>

// Against a single launch, the host pays about a half to launch a graph. For a node it pays twice
// as much to build it, a seventh for new arguments, and a half for a new grid or kernel.
enum { MIN_NODES = 2, SIGHTINGS_TO_BUILD = 3 };
static const size_t general_lengths[] = {32, 8, 4};

// A sequence whose graph has failed or been evicted waits this much longer for the next.
enum { SIGHTINGS_TO_REBUILD = 16 };

// The driver keeps 3 KiB of the device's memory for each node, outside the pool.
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

// Other kernels are unloaded whatever their users.
static bool are_cached(size_t count, const launch_step *steps) {
    for (size_t i = 0; i < count; i++)
        if (!steps[i].launched->owner->is_cached) return false;
    return true;
}

static uint64_t mix(uint64_t key, uint64_t word) {
    return (key ^ key >> 29 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

// Two sequences may have one key, as a node can change its kernel.
static uint64_t key_of(const queue *target, size_t count, const launch_step *steps) {
    uint64_t key = mix(0, (uintptr_t)target);
    for (size_t i = 0; i < count; i++) key = mix(key, (uintptr_t)steps[i].launched);
    return key;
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
    connection_count(target->device, COUNTER_REPLAYS, 1);
    return true;
}

static size_t replay_in_pieces(graph_cache *cache, queue *target, size_t count,
                               const launch_step *steps) {
    size_t queued = 0;
    for (size_t i = 0; i < COUNT_OF(general_lengths); i++) {
        size_t length = general_lengths[i];
        uint64_t key = mix(key_of(target, 0, NULL), length);
        while (count - queued >= length && replay(cache, target, length, steps + queued, key))
            queued += length;
    }
    return queued;
}

size_t graph_cache_replay(graph_cache *cache, queue *target, size_t count,
                          const launch_step *steps) {
    if (count < MIN_NODES || !device_has_graphs(target->device) || !are_cached(count, steps))
        return 0;

    saved_error saved = error_save();
    bool is_whole =
        count <= MAX_NODES && replay(cache, target, count, steps, key_of(target, count, steps));
    size_t queued = is_whole ? count : replay_in_pieces(cache, target, count, steps);
    error_restore(saved);
    return queued;
}
