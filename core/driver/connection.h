// A driver's open device and the facts about it: what queues, the pool and modules all stand on.
#ifndef LANEWISE_CORE_DRIVER_CONNECTION_H
#define LANEWISE_CORE_DRIVER_CONNECTION_H

#include "core/base/fork.h"
#include "core/driver/capabilities.h"
#include "core/driver/shipping.h"
#include "core/driver/table.h"

#include <stdatomic.h>

// See lw_device_counter.
typedef enum device_counter {
    COUNTER_LAUNCHES,
    COUNTER_LIBRARY_PRODUCTS,
    COUNTER_COMPILES,
    COUNTER_MEMORY_CACHE_HITS,
    COUNTER_DISK_CACHE_HITS,
    COUNTER_ALLOCATED_BYTES,
    COUNTER_LIVE_BYTES,
    COUNTER_DRIVER_ALLOCATIONS,
    COUNTER_REPLAYS,
    COUNTER_INTERPRETED_LAUNCHES,
    COUNTER_MEMORY_CACHE_MISSES,
    COUNTER_SAVED_KERNEL_HITS,
    COUNTER_SAVED_KERNEL_MISSES,
    COUNTER_COUNT,
} device_counter;

// Work of about this many bytes or elements may keep a CPU busy for long enough to notice.
enum { LONG_BACKLOG = 1 << 22 };

// LANEWISE_COMPILE: which kernels are compiled, of those that have a stand-in.
typedef enum compile_policy { COMPILE_HOT, COMPILE_NEVER, COMPILE_ALWAYS } compile_policy;

typedef struct connection {
    const lw_driver *driver;
    lw_driver_device *handle;
    int32_t index;
    char name[MAX_BACKEND_NAME_LENGTH + sizeof ":-2147483648"];
    void *native_context, *native_id; // NULL where the driver has none.
    bool is_adopted;

    lw_capabilities capabilities;
    test_switches switches;
    compile_policy compile_policy;
    shipping shipped;
    lw_driver_targets targets;
    atomic_int background_failures; // Of the latest compiles: see background.h.
    _Atomic int64_t counters[COUNTER_COUNT];
    _Atomic uint64_t backlog; // The work queued since the device was seen idle: see await.h.
} connection;

// These two fill `out`, which is zeroed.
lw_status connection_open(const lw_driver *driver, int32_t index, connection *out);
lw_status connection_adopt(const lw_driver *driver, void *context, void *id, connection *out);
void connection_close(connection *device);

// Fails in a forked child that has lost the device.
static inline lw_status connection_check(const connection *device) {
    return driver_is_lost(device->driver) ? check_driver(device->driver) : LW_OK;
}

static inline bool has_compiler(const connection *device) {
    return device->targets.missing_compiler.message[0] == '\0';
}

static inline void connection_add_backlog(connection *device, uint64_t work) {
    atomic_fetch_add_explicit(&device->backlog, work < LONG_BACKLOG ? work : LONG_BACKLOG,
                              memory_order_relaxed);
}

static inline void connection_count(connection *device, device_counter counter, int64_t amount) {
    atomic_fetch_add_explicit(&device->counters[counter], amount, memory_order_relaxed);
}

// driver_result, for a slot that was called on `device` or on one of its objects.
static inline lw_status connection_result(const connection *device, lw_status status,
                                          const lw_driver_error *error) {
    return status == LW_OK ? LW_OK : driver_result(device->name, status, error);
}

// Fails unless `owner`, to which `what` ("the buffer") belongs, is the device of a stream.
lw_status connection_check_owner(const connection *device, const char *what,
                                 const connection *owner);

#endif
