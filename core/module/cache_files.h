// The files of the disk cache's folder: their names, and which of them go when it is full.
#ifndef LANEWISE_CORE_MODULE_CACHE_FILES_H
#define LANEWISE_CORE_MODULE_CACHE_FILES_H

#include "core/base/hash.h"

#include <stdbool.h>

enum { CACHE_NAME_SIZE = 64 };

// A draft is an entry that is being written. Each call gives it a name that no other has.
void cache_name_entry(digest key, char name[CACHE_NAME_SIZE]);
void cache_name_draft(char name[CACHE_NAME_SIZE]);

// Keeps the folder within LANEWISE_CACHE_BYTES when an entry of `size` bytes is about to be stored.
// False if that is too large to keep. Only files that have one of the names above are removed.
bool cache_make_room(int folder, digest key, uint64_t size);

#endif
