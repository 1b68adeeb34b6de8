#include "array/schedule/pins.h"

#include "array/schedule/log.h"
#include "core/device/device.h"

// What may be pinned: some times the largest pinned value, or else a little, which is no more than
// a part of the pool's limit.
enum { FREE_VALUES = 2, FREE_BYTES = 4 << 20, LIMIT_DIVISOR = 16 };

// The older pins are tried again once one in so many is newer than their last attempt.
enum { PINS_PER_RETRY = 8 };

static LIST_HEAD(, node) pinned = LIST_HEAD_INITIALIZER(pinned);
static int64_t total_bytes, largest_bytes, free_bytes;
static int64_t tolerated_bytes; // What the last attempt to free memory has left.
static int64_t pin_count, pins_since_retry;
static atomic_bool has_grown, is_too_much;

static void weigh_pins(void) {
    if (total_bytes < tolerated_bytes) tolerated_bytes = total_bytes;
    if (total_bytes == tolerated_bytes) largest_bytes = 0;

    int64_t added = total_bytes - tolerated_bytes;
    atomic_store_explicit(&has_grown, added > 0, memory_order_relaxed);
    atomic_store_explicit(&is_too_much, added > free_bytes && added > FREE_VALUES * largest_bytes,
                          memory_order_relaxed);
}

void pin_if_left_locked(node *n) {
    if (n->is_pinned || n->storages > 0 || LIST_EMPTY(&n->readers)) return;

    LIST_INSERT_HEAD(&pinned, n, among_pinned);
    n->is_pinned = true;
    n->is_tolerated = false;
    pin_count++;
    pins_since_retry++;
    total_bytes += n->bytes;
    if (n->bytes > largest_bytes) largest_bytes = n->bytes;

    uint64_t share = device_pool_limit(n->is.device) / LIMIT_DIVISOR;
    free_bytes = share < FREE_BYTES ? (int64_t)share : FREE_BYTES;
    weigh_pins();
}

void unpin_locked(node *n) {
    LIST_REMOVE(n, among_pinned);
    n->is_pinned = false;
    pin_count--;
    total_bytes -= n->bytes;
    weigh_pins();
}

bool is_too_much_pinned(void) {
    return atomic_load_explicit(&is_too_much, memory_order_relaxed);
}

bool are_pins_in_the_way(const lw_device *device, int64_t bytes) {
    return atomic_load_explicit(&has_grown, memory_order_relaxed) &&
           device_live_bytes(device) + (uint64_t)bytes > device_pool_limit(device) / 2;
}

// The latest pins come first.
void recall_pinning_work(const lw_device *device, which_pins which) {
    graph_lock();
    bool retries = which == ALL_PINS || pins_since_retry >= pin_count / PINS_PER_RETRY;
    if (retries) pins_since_retry = 0;

    for (node *each = LIST_FIRST(&pinned); each; each = LIST_NEXT(each, among_pinned)) {
        if (!lw_device_equal(each->is.device, device)) continue;
        if (each->is_tolerated && !retries) break;

        each->is_tolerated = true;
        recall_readers_locked(each);
    }

    tolerated_bytes = total_bytes;
    weigh_pins();
    graph_unlock();
}
