#include "array/plan/cache.h"

#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>

// A plan weighs its commands and its guards, and a little besides. All of them come to some tens of
// megabytes at most.
enum { MAX_WEIGHT = 1 << 15, LEAST_WEIGHT = 32, GUARDS_PER_WEIGHT = 8 };

// Windows that slide past each other could otherwise make a search long.
enum { MOST_PLANS_PER_KEY = 16 };

typedef struct cached_plan {
    digest key;
    plan *plan;
    LIST_ENTRY(cached_plan) in_bucket;
    TAILQ_ENTRY(cached_plan) by_use;
} cached_plan;

static int64_t weight_of(const plan *weighed) {
    return LEAST_WEIGHT + weighed->script.commands.count +
           weighed->assumed.pairs.count / GUARDS_PER_WEIGHT;
}

static void drop(plan_cache *plans, cached_plan *dropped) {
    LIST_REMOVE(dropped, in_bucket);
    TAILQ_REMOVE(&plans->by_use, dropped, by_use);
    plans->weight -= weight_of(dropped->plan);
    plan_release(dropped->plan);
    free(dropped);
}

void plan_cache_init(plan_cache *out) {
    memset(out, 0, sizeof *out);
    TAILQ_INIT(&out->by_use);
}

static void shrink(plan_cache *plans, int64_t weight) {
    for (cached_plan *oldest = TAILQ_FIRST(&plans->by_use), *next; oldest && plans->weight > weight;
         oldest = next) {
        next = TAILQ_NEXT(oldest, by_use);
        drop(plans, oldest);
    }
}

void plan_cache_free(plan_cache *plans) {
    shrink(plans, 0);
}

digest key_of_segment(const segment *s) {
    digest parts[] = {
        digest_bytes(s->entries.at, (size_t)s->entries.count * sizeof(entry)),
        digest_bytes(s->uses.at, (size_t)s->uses.count * sizeof(use)),
        digest_bytes(s->numbers.at, (size_t)s->numbers.count * sizeof(int64_t)),
        {s->reads_faults},
    };
    return digest_bytes(parts, sizeof parts);
}

static bool has_key(const cached_plan *cached, digest key) {
    return cached->key.low == key.low && cached->key.high == key.high;
}

plan *plan_cache_find(plan_cache *plans, digest key, const int64_t *offsets) {
    cached_plan *each = LIST_FIRST(&plans->buckets[key.low % PLAN_BUCKETS]);
    while (each && !(has_key(each, key) && guards_hold(&each->plan->assumed, offsets)))
        each = LIST_NEXT(each, in_bucket);
    if (!each) return NULL;

    TAILQ_REMOVE(&plans->by_use, each, by_use);
    TAILQ_INSERT_TAIL(&plans->by_use, each, by_use);
    return each->plan;
}

static void make_room_for_key(plan_cache *plans, digest key) {
    int32_t count = 0;
    for (cached_plan *each = LIST_FIRST(&plans->buckets[key.low % PLAN_BUCKETS]); each;
         each = LIST_NEXT(each, in_bucket)) {
        if (has_key(each, key) && ++count == MOST_PLANS_PER_KEY) {
            drop(plans, each);
            return;
        }
    }
}

lw_status plan_cache_add(plan_cache *plans, digest key, plan *added) {
    cached_plan *cached = allocate(sizeof *cached);
    if (!cached) return LW_ERROR_MEMORY;

    make_room_for_key(plans, key);
    shrink(plans, MAX_WEIGHT - weight_of(added));
    *cached = (cached_plan){key, added};
    LIST_INSERT_HEAD(&plans->buckets[key.low % PLAN_BUCKETS], cached, in_bucket);
    TAILQ_INSERT_TAIL(&plans->by_use, cached, by_use);
    plans->weight += weight_of(added);
    return LW_OK;
}
