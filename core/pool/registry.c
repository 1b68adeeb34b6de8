#include "core/pool/registry.h"

#include "core/base/lock.h"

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

void registry_init(const connection *device, registry *out) {
    *out = (registry){.device = device};
    mutex_init(&out->lock);
}

void registry_destroy(registry *known) {
    mutex_destroy(&known->lock);
}

// The lock is held.
static bool hold_overlapping(registry *known, block *added) {
    bool overlaps = false;
    span wanted = added->on_device.covers;

    for (const span_node *each = NULL; (each = span_tree_next(known->on_device, wanted, each));) {
        block *listed = each->owner;
        if (!listed->history.mapping) continue;

        listed->history.mapping->holds++;
        added->history.mapping->holds++;
        overlaps = true;
    }
    return overlaps;
}

bool registry_add(registry *known, block *added) {
    LOCK(&known->lock);
    if (added->is_listed) return false;

    uint64_t size = added->size - added->first;
    added->on_host = (span_node){host_span(added, added->first, size), added};
    added->on_device =
        (span_node){device_span(known->device, added->memory, added->first, size), added};

    bool overlaps = added->history.mapping && hold_overlapping(known, added);
    known->on_host = span_tree_add(known->on_host, &added->on_host);
    known->on_device = span_tree_add(known->on_device, &added->on_device);
    added->is_listed = true;
    return overlaps;
}

void registry_remove(registry *known, block *dead) {
    LOCK(&known->lock);
    known->on_host = span_tree_remove(known->on_host, &dead->on_host);
    known->on_device = span_tree_remove(known->on_device, &dead->on_device);
    dead->is_listed = false;
}

block *registry_find(registry *known, span wanted, bool on_host, uint64_t *start) {
    LOCK(&known->lock);
    const span_node *tree = on_host ? known->on_host : known->on_device;

    for (const span_node *each = NULL; (each = span_tree_next(tree, wanted, each));) {
        block *listed = each->owner;
        bool contains = each->covers.first <= wanted.first && wanted.end <= each->covers.end;
        if (!contains || !reference_add_if_alive(&listed->references)) continue;

        *start = listed->first + (wanted.first - each->covers.first);
        return listed;
    }
    return NULL;
}
