// Finding the libraries of the CUDA Toolkit.
#ifndef LANEWISE_BACKENDS_CUDA_TOOLKIT_H
#define LANEWISE_BACKENDS_CUDA_TOOLKIT_H

#include <stdbool.h>
#include <stddef.h>

struct listed_device;

enum { OLDEST_MAJOR = 12, MAX_MAJORS = 32 };

// Opens libNAME.so.MAJOR, or gives NULL. Looks where the system's loader does, then in CUDA_HOME,
// CUDA_PATH and /usr/local/cuda. In the Python package, the plugin's run path leads the loader to
// NVIDIA's wheels.
void *toolkit_open(const char *name, int major);

// A function, and the offset of its pointer in a struct of nothing but such.
typedef struct toolkit_symbol {
    const char *name;
    size_t offset;
} toolkit_symbol;

// A library that is loaded on demand, and then stays. Its user defines the first group of fields.
typedef struct toolkit_library {
    const char *name;
    int lag; // By so much its own major version is behind the toolkit's.
    const toolkit_symbol *symbols;
    size_t symbol_count;

    // For each major version of the toolkit, as GPUs of different ages may need different ones.
    void *functions[MAX_MAJORS];
    bool was_tried[MAX_MAJORS];
} toolkit_library;

// The struct of the library's functions for a GPU, or NULL. They are those of its NVRTC's toolkit,
// or else of the newest that the driver and the GPU can run.
const void *toolkit_find(toolkit_library *library, const struct listed_device *device);

// Whether the process is exiting, and such a library may have torn itself down.
bool toolkit_has_ended(void);

#endif
