// A saved kernel takes over before the first launch. All other steps are taken by threads that
// launch the kernel. A warm kernel is looked for in the disk cache. A hot one goes to the
// background, and is loaded at the first launch after it has been built.
#include "core/program/tiers.h"

#include "core/base/error.h"
#include "core/base/waiting.h"
#include "core/module/saved_kernels.h"

#include <stdlib.h>
#include <time.h>

#define NEVER UINT64_MAX

enum {
    // A kernel is warm at this part of the heat at which it is hot: about what a load costs.
    WARM_DIVISOR = 8,

    // What a group is taken to cost before it has run, so that a long launch need not end first.
    GROUP_NANOSECONDS = 10 * 1000,

    // Reading the clock twice would slow a briefer launch, so one is timed for many.
    BRIEF_NANOSECONDS = 2000,
    LAUNCHES_PER_SAMPLE = 32,
    UNTIMED = -1,

    // A compile gets little of a processor that has other work, so that short programs never wait
    // for one. A kernel that has cost as much as a compile pauses after each launch for as long as
    // that took, until it has cost so many.
    BUILDS_WORTH_PAUSING = 10,
    SHORTEST_PAUSE_NANOSECONDS = 50 * 1000,
    LONGEST_PAUSE_NANOSECONDS = 20 * 1000 * 1000,
};

static uint64_t peek(const _Atomic uint64_t *shared) {
    return atomic_load_explicit(shared, memory_order_relaxed);
}

static void poke(_Atomic uint64_t *shared, uint64_t value) {
    atomic_store_explicit(shared, value, memory_order_relaxed);
}

static uint64_t hot_heat(const connection *device) {
    return device->switches.hot_microseconds * 1000;
}

// Steps

static lw_status write_source(const tiers *own, text *source) {
    own->given.write_source(own->given.data, source);
    return text_check(source);
}

static lw_status take_over(tiers *own) {
    kernel *found = NULL;
    TRY(module_kernel(own->program, own->interpreted->name, &found));

    own->compiled = found;
    return LW_OK;
}

static lw_status take_saved(tiers *own) {
    connection *device = own->interpreted->device;
    if (!uses_saved_kernels(device) || !own->given.write_source) return LW_OK;

    AUTO_TEXT(source);
    TRY(write_source(own, &source));
    TRY(module_load_saved(device, text_string(&source), &own->program));
    if (!own->program) return LW_OK;

    own->due_heat = NEVER;
    return take_over(own);
}

// These two give the heat at which the next step is due.

static uint64_t find_or_start_build(tiers *own, uint64_t heat) {
    connection *device = own->interpreted->device;
    AUTO_TEXT(source);
    if (write_source(own, &source) != LW_OK) return NEVER;

    if (module_load_cached(device, text_string(&source), &own->program)) {
        (void)take_over(own);
        return NEVER;
    }
    if (!background_is_usable(device)) return NEVER;
    if (heat < hot_heat(device)) return hot_heat(device);

    own->build = background_start(device, &source, heat);
    return own->build ? 0 : NEVER;
}

static uint64_t follow_build(tiers *own, uint64_t heat) {
    build_outcome outcome = background_outcome(own->build);
    if (outcome == BUILD_PENDING) {
        background_raise_urgency(own->build, heat);
        return 0;
    }

    if (outcome == BUILD_DONE && background_load(own->build, &own->program) == LW_OK)
        (void)take_over(own);
    background_release(own->build);
    own->build = NULL;
    return outcome == BUILD_LOST ? 0 : NEVER;
}

// A step that fails costs only speed.
static void advance_if_due(tiers *own, uint64_t heat) {
    if (heat < peek(&own->due_heat) || atomic_exchange(&own->is_advancing, true)) return;

    if (heat >= peek(&own->due_heat)) {
        saved_error before = error_save();
        poke(&own->due_heat, own->build ? follow_build(own, heat) : find_or_start_build(own, heat));
        error_restore(before);
    }
    own->is_advancing = false;
}

static lw_status compile_and_wait(tiers *own) {
    AUTO_TEXT(source);
    TRY(write_source(own, &source));

    if (!own->program)
        TRY(modules_create(own->interpreted->device, 1, &source, &own->program, &(size_t){0}));
    return take_over(own);
}

static lw_status switch_by_count(tiers *own) {
    const connection *device = own->interpreted->device;
    if (own->launch_count++ < device->switches.interpreted_launches) return LW_OK;
    if (device->compile_policy == COMPILE_NEVER || atomic_exchange(&own->is_advancing, true))
        return LW_OK;

    lw_status status = compile_and_wait(own);
    own->is_advancing = false;
    return status;
}

// Launches

lw_status tiers_begin_launch(tiers *own, uint64_t group_count, int64_t *start) {
    *start = UNTIMED;
    if (own->interpreted->device->switches.interpreted_launches) return switch_by_count(own);
    if (peek(&own->due_heat) == NEVER) return LW_OK;

    uint64_t untimed_count = peek(&own->untimed_count);
    if (untimed_count > 0 && group_count == 1) {
        poke(&own->untimed_count, untimed_count - 1);
        return LW_OK;
    }

    advance_if_due(own, peek(&own->heat) + (group_count - 1) * GROUP_NANOSECONDS);
    *start = nanoseconds_by(CLOCK_MONOTONIC);
    return LW_OK;
}

static void make_way_for_compile(const tiers *own, uint64_t heat, uint64_t nanoseconds) {
    uint64_t cost = background_build_cost(own->interpreted->device);
    bool is_building = peek(&own->due_heat) == 0 && !own->compiled;
    if (!is_building || heat < cost || heat > BUILDS_WORTH_PAUSING * cost) return;

    if (nanoseconds > LONGEST_PAUSE_NANOSECONDS) nanoseconds = LONGEST_PAUSE_NANOSECONDS;
    if (nanoseconds > SHORTEST_PAUSE_NANOSECONDS)
        nanosleep(&(struct timespec){0, (long)nanoseconds}, NULL);
}

void tiers_end_launch(tiers *own, int64_t start) {
    if (start == UNTIMED) return;

    uint64_t nanoseconds = (uint64_t)(nanoseconds_by(CLOCK_MONOTONIC) - start);
    uint64_t paid_count = nanoseconds < BRIEF_NANOSECONDS ? LAUNCHES_PER_SAMPLE : 1;
    uint64_t heat = peek(&own->heat) + paid_count * nanoseconds;
    poke(&own->untimed_count, paid_count - 1);
    poke(&own->heat, heat);

    // A kernel that is never launched again should still reach the disk cache.
    if (heat >= hot_heat(own->interpreted->device)) advance_if_due(own, heat);
    make_way_for_compile(own, heat, nanoseconds);
}

// Creating and destroying

static void release_data(const stand_in *given) {
    if (given->release) given->release(given->data);
}

static void tiers_destroy(tiers *unused) {
    background_release(unused->build);
    if (unused->program) module_destroy(unused->program);
    release_data(&unused->given);
    free(unused);
}

lw_status tiers_create(connection *device, const char *name, const stand_in *given, module **out) {
    tiers *created = allocate(sizeof *created);
    lw_status status =
        created ? module_of_function(device, given->run, given->data, name, out) : LW_ERROR_MEMORY;
    if (status != LW_OK) {
        release_data(given);
        free(created);
        return status;
    }

    created->due_heat =
        device->compile_policy == COMPILE_NEVER ? NEVER : hot_heat(device) / WARM_DIVISOR;
    created->interpreted = (*out)->kernels;
    created->given = *given;
    (*out)->tiers = created;
    (*out)->destroy_tiers = tiers_destroy;

    status = take_saved(created);
    if (status != LW_OK) module_destroy(*out);
    return status;
}
