// The blocks of a device whose handles or addresses callers know, so that memory which is wrapped
// a second time is recognised.
#ifndef LANEWISE_CORE_POOL_REGISTRY_H
#define LANEWISE_CORE_POOL_REGISTRY_H

#include "core/base/lock.h"
#include "core/pool/pool.h"

// Where `size` bytes at `offset` of a block lie for the device, and for the host. The second is
// empty if the host cannot address them.
span device_span(const connection *device, const lw_driver_memory *memory, uint64_t offset,
                 uint64_t size);
span host_span(const block *memory, uint64_t offset, uint64_t size);

typedef struct registry {
    const connection *device;
    mutex lock;
    span_node *on_device, *on_host;
} registry;

void registry_init(const connection *device, registry *out);
void registry_destroy(registry *known);

// Lists a block, if it is not listed, until its last reference has been dropped. Wraps that overlap
// in part have no history in common, so from then on each use of either waits for its own end.
// True if there is such an overlap.
bool registry_add(registry *known, block *added);
void registry_remove(registry *known, block *dead);

// A new reference to a block that contains `wanted`, which is a span of the host's or else of the
// device's, and where in the block that starts. NULL if there is none.
block *registry_find(registry *known, span wanted, bool on_host, uint64_t *start);

#endif
