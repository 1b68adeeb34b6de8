// From the bytes of a shared object to a loaded library, without a file on any disk.
#ifndef LANEWISE_BACKENDS_HOST_LOAD_H
#define LANEWISE_BACKENDS_HOST_LOAD_H

#include <lanewise/driver.h>

#include <stdbool.h>

// `library` is a handle for dlsym and dlclose. It holds no file descriptor.
lw_status load_library(const void *binary, uint64_t size, void **library, lw_driver_error *error);

// False with an errno.
bool write_all(int file, const char *bytes, uint64_t size);

// dlopen and dlclose, which leave the caller's floating-point environment as it is. Any threads
// that the library starts have the default one, and block all signals.
void *open_library(const char *name);
void unload_library(void *library);

#endif
