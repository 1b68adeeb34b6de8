// Choosing a rank's device.
#include "comm.h"
#include "failure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_ROOM = 128 };

static lw_device *open_numbered(const char *backend, int index) {
    char name[2 * NAME_ROOM];
    (void)snprintf(name, sizeof name, "%s:%d", backend, index);
    return lw_device_open(name);
}

static bool is_gpu(const lw_device *device) {
    int64_t gpu;
    return lw_device_property(device, "gpu", &gpu) == LW_OK && gpu;
}

// A backend lists its GPUs first. Opening one is costly, so the search for the last starts at the
// rank's own place, and most often ends there.
static lw_device *open_in_turn(const char *backend, int place) {
    int32_t count;
    if (lw_backend_device_count(backend, &count) != LW_OK) return NULL;

    for (int gpu_count = (int)least(place + 1, count); gpu_count > 0; gpu_count--) {
        LW_AUTO(lw_device) *last = open_numbered(backend, gpu_count - 1);
        if (!last) return NULL;
        if (is_gpu(last)) return open_numbered(backend, place % gpu_count);
    }
    return open_numbered(backend, place % count);
}

lw_device *lw_mpi_device_open(const lw_mpi_comm *comm, const char *name) {
    if (!comm) return fail_earlier(), NULL;
    if (!name || !*name) name = getenv("LANEWISE_BACKEND");
    if (name && *name)
        return strchr(name, ':') ? lw_device_open(name) : open_in_turn(name, comm->place_on_node);

    LW_AUTO(lw_device) *best = lw_device_open(NULL);
    if (!best) return NULL;

    char backend[NAME_ROOM];
    const char *best_name = lw_device_name(best);
    (void)snprintf(backend, sizeof backend, "%.*s", (int)strcspn(best_name, ":"), best_name);
    return open_in_turn(backend, comm->place_on_node);
}
