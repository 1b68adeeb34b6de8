#include "backends/cuda/toolkit.h"

#include "backends/cuda/devices.h"
#include "backends/plugin.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

// The libraries of CUDA 13 have no code for GPUs before sm_75.
enum { MAJOR_FOR_TURING = 13, TURING = 75 };

static pthread_mutex_t loading_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_ended;

void *toolkit_open(const char *name, int major) {
    char file[64];
    snprintf(file, sizeof file, "lib%s.so.%d", name, major);
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);

    const char *toolkits[] = {secure_getenv("CUDA_HOME"), secure_getenv("CUDA_PATH"),
                              "/usr/local/cuda"};
    static const char *const folders[] = {"lib64", "lib"};
    for (size_t i = 0; i < COUNT_OF(toolkits); i++) {
        if (!toolkits[i] || !*toolkits[i]) continue;

        for (size_t j = 0; j < COUNT_OF(folders) && !library; j++) {
            char path[PATH_MAX];
            snprintf(path, sizeof path, "%s/%s/%s", toolkits[i], folders[j], file);
            library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        }
    }
    return library;
}

static void note_end(void) {
    has_ended = true;
}

bool toolkit_has_ended(void) {
    return has_ended;
}

static void *load(const toolkit_library *library, int major) {
    void *opened = toolkit_open(library->name, major - library->lag);
    void *functions = calloc(library->symbol_count, sizeof(void *));

    for (size_t i = 0; i < library->symbol_count && functions; i++) {
        const toolkit_symbol *symbol = &library->symbols[i];
        void *field = (char *)functions + symbol->offset;
        if (!find_symbols(opened, 1, &(wanted_symbol){symbol->name, field})) continue;

        free(functions);
        return NULL;
    }

    // Handlers run in reverse: this one, then the library's, then the application's earlier ones.
    (void)atexit(note_end);
    return functions;
}

static const void *functions_of(toolkit_library *library, int major) {
    if (major >= MAX_MAJORS) return NULL;

    pthread_mutex_lock(&loading_lock);
    if (!library->was_tried[major]) library->functions[major] = load(library, major);
    library->was_tried[major] = true;
    const void *functions = library->functions[major];
    pthread_mutex_unlock(&loading_lock);
    return functions;
}

const void *toolkit_find(toolkit_library *library, const listed_device *device) {
    int newest =
        device->architecture < TURING ? MAJOR_FOR_TURING - 1 : device->driver_version / 1000;

    const void *found = is_found(&device->tool) ? functions_of(library, device->tool.major) : NULL;
    for (int major = newest; major >= OLDEST_MAJOR && !found; major--)
        found = functions_of(library, major);
    return found;
}
