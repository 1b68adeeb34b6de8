// The backend of tiny.c under the name "faulty", with the one fault that FAULT names.
#include <lanewise/driver.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// tiny.c is built with its lw_plugin_init under this name.
void tiny_init(lw_driver *driver);

static lw_driver sound = {.size = sizeof sound};

static lw_status fill_too_little(lw_driver_stream *stream, lw_driver_memory *memory,
                                 uint64_t offset, const void *pattern, uint64_t pattern_size,
                                 uint64_t size, lw_driver_error *error) {
    return sound.memory_fill(stream, memory, offset, pattern, pattern_size, size - pattern_size,
                             error);
}

static lw_status copy_from_the_start(lw_driver_stream *stream, lw_driver_memory *destination,
                                     uint64_t destination_offset, lw_driver_memory *source,
                                     __attribute__((unused)) uint64_t source_offset, uint64_t size,
                                     lw_driver_error *error) {
    return sound.memory_copy(stream, destination, destination_offset, source, 0, size, error);
}

static lw_status elapsed_milliseconds(lw_driver_event *start, lw_driver_event *end, double *seconds,
                                      lw_driver_error *error) {
    lw_status status = sound.event_elapsed(start, end, seconds, error);
    *seconds *= 1000;
    return status;
}

static lw_status compile_without_a_log(lw_driver_device *device, const lw_driver_source *source,
                                       lw_driver_bytes *binary, lw_driver_bytes *log,
                                       lw_driver_error *error) {
    lw_status status = sound.compile(device, source, binary, log, error);
    log->size = 0;
    return status;
}

static const char *prelude_with_rough_math(void) {
    static char prelude[8192];
    (void)snprintf(prelude, sizeof prelude,
                   "%s#undef LW_MATH\n#define LW_MATH(F, x) __builtin_##F##f\n", sound.prelude);
    return prelude;
}

static bool has_fault(const char *name) {
    const char *chosen = getenv("FAULT");
    return chosen && strcmp(chosen, name) == 0;
}

void lw_plugin_init(lw_driver *driver) {
    tiny_init(&sound);
    tiny_init(driver);
    driver->name = "faulty";

    if (has_fault("short-fill")) driver->memory_fill = fill_too_little;
    if (has_fault("lost-offset")) driver->memory_copy = copy_from_the_start;
    if (has_fault("milliseconds")) driver->event_elapsed = elapsed_milliseconds;
    if (has_fault("no-log")) driver->compile = compile_without_a_log;
    if (has_fault("rough-math")) driver->prelude = prelude_with_rough_math();

    if (has_fault("old")) driver->abi--;
    if (has_fault("new")) driver->abi++;
    if (has_fault("no-launch")) driver->launch = NULL;
}
