#include "array/faults.h"

#include "array/flags.h"
#include "core/buffer.h"
#include "core/error.h"
#include "core/stream.h"
#include "kernels/run.h"

#include <stdlib.h>

typedef struct check {
    references references;
    fault_flag flag;
    uint64_t offset;
    const char *origin;
    atomic_bool has_passed;
} check;

static const char *const causes[FAULT_REASON_COUNT] = {
    [FAULT_INDEX] = "an index was out of range",
    [FAULT_OFFSETS] = "offsets were out of order or beyond their axis",
    [FAULT_NEGATIVE] = "a count or a bin was negative",
    [FAULT_EDGES] = "the edges of bins were out of order",
};

static void check_release(check *own) {
    if (!own || !reference_drop(&own->references)) return;

    lw_buffer_release(own->flag.buffer);
    free(own);
}

LW_DEFINE_AUTO(check)

void faults_clear(faults *set) {
    while (set->count > 0) check_release(set->checks[--set->count]);
}

static void append(faults *set, check *added) {
    reference_add(&added->references);
    set->checks[set->count++] = added;
}

void faults_copy(faults *into, const faults *from) {
    for (int32_t i = 0; i < from->count; i++) append(into, from->checks[i]);
}

static check *check_create(const fault_flag *flag, int32_t word, const char *origin) {
    check *made = allocate(sizeof *made);
    if (!made) return NULL;

    *made = (check){1,
                    {lw_buffer_retain(flag->buffer), flag->stamp},
                    (uint64_t)word * sizeof(uint64_t),
                    origin};
    return made;
}

static value call(pass *p, builtin which, value a, value b) {
    return pass_call(p, builtin_function(which), LW_UINT64, 2, (value[]){a, b});
}

// A word less its stamp is a reason or a far greater number, so the least of those says it all.
// A short set is gone through again, so that one kernel serves all.
static lw_status launch_merge(const faults *set, lw_device *device, const fault_flag *merged) {
    LW_AUTO(pass) *p = pass_create();
    if (!p) return lw_error_status();

    value least = pass_scalar(p, LW_UINT64, &(uint64_t){FAULT_REASON_COUNT});
    for (int32_t i = 0; i < MAX_FAULTS; i++) {
        const check *each = set->checks[i % set->count];
        LW_AUTO(lw_buffer) *own =
            buffer_alias(each->flag.buffer, each->offset, sizeof(uint64_t), NULL, NULL);
        if (!own) return lw_error_status();

        value word = pass_load(p, &(operand){own, LW_UINT64});
        value stamp = pass_scalar(p, LW_UINT64, &each->flag.stamp);
        least = call(p, BUILTIN_minimum, least, call(p, BUILTIN_subtract, word, stamp));
    }
    value stamp = pass_scalar(p, LW_UINT64, &merged->stamp);
    pass_store(p, &(operand){merged->buffer, LW_UINT64}, call(p, BUILTIN_add, least, stamp));

    plan planned;
    TRY(plan_pass(device, p, &planned));
    return run_pass(device, p, &planned, NULL);
}

static const char *common_origin(const faults *set) {
    for (int32_t i = 1; i < set->count; i++)
        if (set->checks[i]->origin != set->checks[0]->origin) return NULL;
    return set->checks[0]->origin;
}

static lw_status merge(faults *set, lw_device *device) {
    fault_flag flag;
    TRY(fault_flag_create(device, &flag));
    LW_AUTO(check) *merged = check_create(&flag, 0, common_origin(set));
    lw_buffer_release(flag.buffer);
    if (!merged) return lw_error_status();

    TRY(launch_merge(set, device, &merged->flag));
    faults_clear(set);
    append(set, merged);
    return LW_OK;
}

static lw_status add_check(faults *into, lw_device *device, check *added) {
    if (added->has_passed) return LW_OK;
    for (int32_t i = 0; i < into->count; i++)
        if (into->checks[i] == added) return LW_OK;

    // The first merge comes early, so that a loop does not compile in its thirteenth round.
    if (into->count == MAX_FAULTS || (into->count >= 2 && is_first_merge(device)))
        TRY(merge(into, device));
    append(into, added);
    return LW_OK;
}

lw_status faults_add_word(faults *into, lw_device *device, const fault_flag *flag, int32_t word,
                          const char *origin) {
    LW_AUTO(check) *made = check_create(flag, word, origin);
    return made ? add_check(into, device, made) : lw_error_status();
}

lw_status faults_add(faults *into, lw_device *device, const faults *from) {
    for (int32_t i = 0; i < from->count; i++) TRY(add_check(into, device, from->checks[i]));
    return LW_OK;
}

lw_status faults_report(const faults *set, lw_device *device) {
    for (int32_t i = 0; i < set->count; i++) {
        check *each = set->checks[i];
        if (each->has_passed) continue;

        uint64_t word;
        TRY(lw_buffer_read(each->flag.buffer, each->offset, &word, sizeof word, stream_of(device)));
        if (word - each->flag.stamp < FAULT_REASON_COUNT)
            return FAIL(LW_ERROR_INDEX, "%s in %s, which this array comes from",
                        causes[word - each->flag.stamp],
                        each->origin ? each->origin : "earlier work");

        each->has_passed = true;
    }
    return LW_OK;
}
