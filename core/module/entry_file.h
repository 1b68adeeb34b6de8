// A file that holds one compiled program under its key, as the disk cache and saved kernels do.
#ifndef LANEWISE_CORE_MODULE_ENTRY_FILE_H
#define LANEWISE_CORE_MODULE_ENTRY_FILE_H

#include "core/base/hash.h"

#include <lanewise/driver.h>

#include <stdbool.h>
#include <sys/stat.h>

uint64_t entry_file_size(const lw_driver_bytes *binary);

// Reads the open `file`, which has these `facts`. The caller frees `binary->data`. False with an
// errno, which is EBADMSG for anything but a whole entry of this key.
bool entry_file_read(int file, const struct stat *facts, digest key, lw_driver_bytes *binary);

// Replaces the entry whole or not at all, so that processes need no lock between them. False with
// an errno.
bool entry_file_store(int folder, digest key, const lw_driver_bytes *binary, mode_t mode);

// Makes the folders of `path` that are missing. Whether this worked shows when it is opened.
void create_folders(char *path, mode_t mode);

#endif
