// A stand-in is a function of the library's own, such as an interpreter, that does a kernel's work
// at once. If it comes to use much time, the kernel is compiled in the background and takes over.
#ifndef LANEWISE_CORE_PROGRAM_STAND_IN_H
#define LANEWISE_CORE_PROGRAM_STAND_IN_H

#include "core/program/module_cache.h"

// Runs the groups from `first_group` up to `end_group`, as lw_driver_function describes.
typedef void host_function(const void *data, void *const *arguments, uint64_t first_group,
                           uint64_t end_group);

typedef struct stand_in {
    host_function *run;
    void *data;
    void (*release)(void *data); // May be NULL. Called on any thread, once nothing uses `data`.

    // Adds the whole program, whose kernel takes over between two launches. It is called by threads
    // that launch, maybe twice, also while `run` is. With NULL, `run` is the kernel for good, and
    // does not count as interpreted.
    void (*write_source)(const void *data, text *source);
} stand_in;

bool runs_host_functions(const lw_device *device);

// The same for a function that has a source, which LANEWISE_COMPILE=always rules out.
bool takes_stand_ins(const lw_device *device);

// As kernel_get, by the key and the name of `request`. Takes over `given->data`, also on failure or
// if the key is loaded already.
lw_status kernel_add_stand_in(lw_device *device, const kernel_request *request,
                              const stand_in *given, kernel **out);

#endif
