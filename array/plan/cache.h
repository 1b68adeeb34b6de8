// The plans of one stream, by the key of their segments. Its owner does any locking.
#ifndef LANEWISE_ARRAY_PLAN_CACHE_H
#define LANEWISE_ARRAY_PLAN_CACHE_H

#include "array/plan/plan.h"
#include "core/base/hash.h"

#include <sys/queue.h>

enum { PLAN_BUCKETS = 512 };

typedef struct plan_cache {
    LIST_HEAD(, cached_plan) buckets[PLAN_BUCKETS];
    TAILQ_HEAD(, cached_plan) by_use; // The latest last.
    int64_t weight;
} plan_cache;

void plan_cache_init(plan_cache *out);
void plan_cache_free(plan_cache *plans);

digest key_of_segment(const segment *s);

// A plan with that key whose guards hold for `offsets`, or NULL. It lasts until the next is added.
plan *plan_cache_find(plan_cache *plans, digest key, const int64_t *offsets);

// Takes over `added` unless it fails. Those that were used least lately make room.
lw_status plan_cache_add(plan_cache *plans, digest key, plan *added);

#endif
