#include "core/registry.h"

#include "core/lock.h"

span device_span(const connection *device, const lw_driver_memory *memory, uint64_t offset,
                 uint64_t size) {
    if (!memory) return (span){0};
    if (!device->capabilities.addresses) return (span){memory, offset, offset + size};

    uint64_t first = (uintptr_t)memory + offset;
    return (span){NULL, first, first + size};
}

span host_span(const block *memory, uint64_t offset, uint64_t size) {
    const mapping *host = memory->history.mapping;
    if (!host || !host->address) return (span){0};

    uint64_t first = (uintptr_t)host->address + offset;
    return (span){NULL, first, first + size};
}

static span span_of(const registry *known, const block *listed, bool on_host) {
    uint64_t size = listed->size - listed->first;
    return on_host ? host_span(listed, listed->first, size)
                   : device_span(known->device, listed->memory, listed->first, size);
}

void registry_init(const connection *device, registry *out) {
    out->device = device;
    pthread_mutex_init(&out->lock, NULL);
    TAILQ_INIT(&out->blocks);
}

void registry_destroy(registry *known) {
    pthread_mutex_destroy(&known->lock);
}

// The lock is held.
static bool hold_overlapping(registry *known, block *added) {
    bool overlaps = false;
    span wanted = span_of(known, added, false);

    block *listed = NULL;
    TAILQ_FOREACH(listed, &known->blocks, in_registry) {
        if (!listed->history.mapping) continue;
        if (!spans_overlap(span_of(known, listed, false), wanted)) continue;

        listed->history.mapping->holds++;
        added->history.mapping->holds++;
        overlaps = true;
    }
    return overlaps;
}

bool registry_add(registry *known, block *added) {
    LOCK(&known->lock);
    if (added->is_listed) return false;

    bool overlaps = added->history.mapping && hold_overlapping(known, added);
    TAILQ_INSERT_HEAD(&known->blocks, added, in_registry);
    added->is_listed = true;
    return overlaps;
}

void registry_remove(registry *known, block *dead) {
    LOCK(&known->lock);
    TAILQ_REMOVE(&known->blocks, dead, in_registry);
    dead->is_listed = false;
}

block *registry_find(registry *known, span wanted, bool on_host, uint64_t *start) {
    LOCK(&known->lock);
    block *listed = NULL;
    TAILQ_FOREACH(listed, &known->blocks, in_registry) {
        span whole = span_of(known, listed, on_host);
        bool contains =
            whole.handle == wanted.handle && whole.first <= wanted.first && wanted.end <= whole.end;
        if (!contains || !reference_add_if_alive(&listed->references)) continue;

        *start = listed->first + (wanted.first - whole.first);
        return listed;
    }
    return NULL;
}
