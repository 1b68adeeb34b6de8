// The folder of saved kernels, which docs/shipping.md describes. Unlike the disk cache, it is keyed
// by what its code runs on and not by the compiler, is never trimmed, and may be read-only.
#ifndef LANEWISE_CORE_MODULE_SAVED_KERNELS_H
#define LANEWISE_CORE_MODULE_SAVED_KERNELS_H

#include "core/base/hash.h"
#include "core/driver/connection.h"

enum { TARGET_SIZE = 96 };

static inline bool uses_saved_kernels(const connection *device) {
    return device->shipped.folder[0] != '\0';
}

// Copies the first name of a list of lw_driver_targets, and moves `list` on. False at its end.
bool take_target(const char **list, char target[TARGET_SIZE]);

// Checks the folder, which is created if it is for saving, and makes its path absolute.
lw_status saved_kernels_check(shipping *chosen);

// For a device that has just opened. LW_ERROR_UNAVAILABLE if it could run no kernel at all.
lw_status saved_kernels_attach(connection *device);

// Below, `source` is a digest of all that the compiler is given.

// The code for the best target that has it, which the caller frees. A miss is
// LW_ERROR_UNAVAILABLE, and says why.
lw_status saved_kernel_read(const connection *device, digest source, lw_driver_bytes *code);

// Whether it is there, and sound.
bool saved_kernel_exists(const connection *device, const char *target, digest source);

lw_status saved_kernel_store(const connection *device, const char *target, digest source,
                             const lw_driver_bytes *code);

// Notes that the target has kernels for the device's number of compute units.
lw_status saved_kernels_note_units(const connection *device, const char *target);

#endif
