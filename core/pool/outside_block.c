#include "core/pool/outside_block.h"

#include "core/base/error.h"
#include "core/base/waiting.h"

#include <stdlib.h>

outside_block *outside_block_create(uint64_t size) {
    announce_wait();
    outside_block *made = allocate(sizeof *made);
    if (!made) return NULL;

    atomic_init(&made->block.references, 1);
    made->block.size = size;
    made->block.history.mapping = &made->host;
    made->host.size = size;
    return made;
}

void outside_block_attach(outside_block *made, const connection *device, lw_driver_memory *memory,
                          uint64_t offset) {
    if (device->capabilities.addresses) {
        uintptr_t address = (uintptr_t)memory + offset;
        offset = address % BLOCK_ALIGNMENT;
        memory = (lw_driver_memory *)(address - offset);
    }

    made->block.memory = memory;
    made->block.first = offset;
    made->block.size += offset;
}

void outside_block_destroy(const connection *device, outside_block *dead) {
    announce_wait();
    history_drain(&dead->block.history);
    if (dead->owned) history_drain_unseen(&dead->block.history);
    history_free(&dead->block.history);

    if (dead->owned) device->driver->memory_free(device->handle, dead->owned);
    if (dead->pinned) device->driver->pinned_free(device->handle, dead->pinned, dead->host.address);
    free(dead->heap);
    if (dead->release) dead->release(dead->context);
    free(dead);
}
