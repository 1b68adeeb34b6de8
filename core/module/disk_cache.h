// Compiled programs, kept between processes. Any trouble is only a miss, and records no failure.
//
// The folder is LANEWISE_CACHE_DIR, else XDG_CACHE_HOME/lanewise, else HOME/.cache/lanewise. An
// empty LANEWISE_CACHE_DIR turns the cache off. What it holds is run, so a folder is used only if
// it belongs to this user and no other can write it. The entries that were used longest ago make
// room for new ones.
#ifndef LANEWISE_CORE_MODULE_DISK_CACHE_H
#define LANEWISE_CORE_MODULE_DISK_CACHE_H

#include "core/base/hash.h"

#include <lanewise/driver.h>

#include <stdbool.h>

// On a hit the caller frees `binary->data`.
bool disk_cache_load(digest key, lw_driver_bytes *binary);

// Replaces the entry whole or not at all, so that processes need no lock between them.
void disk_cache_store(digest key, const lw_driver_bytes *binary);

#endif
