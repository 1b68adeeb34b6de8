#include "backends/cuda/toolkit.h"

#include "backends/plugin.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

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
