// The backend that WRAPPED_PLUGIN names, under the name "counting". It seems never to catch up with
// its work, and prints how often it has been waited for when the process ends.
#include <lanewise/driver.h>

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static lw_driver wrapped = {.size = sizeof wrapped};
static atomic_int waits;

static lw_status memory_write(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                              const void *source, uint64_t size, lw_driver_error *error) {
    waits++;
    return wrapped.memory_write(stream, memory, offset, source, size, error);
}

static lw_status memory_read(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             void *destination, uint64_t size, lw_driver_error *error) {
    waits++;
    return wrapped.memory_read(stream, memory, offset, destination, size, error);
}

static lw_status stream_synchronize(lw_driver_stream *stream, lw_driver_error *error) {
    waits++;
    return wrapped.stream_synchronize(stream, error);
}

static lw_status event_synchronize(lw_driver_event *event, lw_driver_error *error) {
    waits++;
    return wrapped.event_synchronize(event, error);
}

static lw_status event_query(__attribute__((unused)) lw_driver_event *event, int32_t *reached,
                             __attribute__((unused)) lw_driver_error *error) {
    *reached = 0;
    return LW_OK;
}

__attribute__((destructor)) static void print_waits(void) {
    printf("waits: %d\n", waits);
}

void lw_plugin_init(lw_driver *driver) {
    const char *path = getenv("WRAPPED_PLUGIN");
    void *plugin = path ? dlopen(path, RTLD_NOW) : NULL;
    if (!plugin) return;

    void (*init)(lw_driver *) = (void (*)(lw_driver *))dlsym(plugin, "lw_plugin_init");
    init(&wrapped);
    init(driver);
    driver->name = "counting";
    driver->memory_write = memory_write;
    driver->memory_read = memory_read;
    driver->stream_synchronize = stream_synchronize;
    driver->event_synchronize = event_synchronize;
    driver->event_query = event_query;
}
