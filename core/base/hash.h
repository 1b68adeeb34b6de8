// Hashes of bytes, which are the same in every process.
#ifndef LANEWISE_CORE_BASE_HASH_H
#define LANEWISE_CORE_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

// Wide enough to stand for the bytes themselves.
typedef struct digest {
    uint64_t high;
    uint64_t low;
} digest;

uint64_t hash_bytes(const void *bytes, size_t size);
digest digest_bytes(const void *bytes, size_t size);

#endif
