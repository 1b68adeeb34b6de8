#include "array/faults/faults.h"

#include "array/faults/flags.h"
#include "core/base/error.h"
#include "core/device/stream.h"
#include "core/memory/buffer.h"
#include "kernels/launch/script.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COVERED = 4 * MAX_FAULTS };

// The serials of the latest checks that have gone into a merged one, directly or not. Arrays that
// feed each other in a loop would otherwise merge the same checks again at each operation.
typedef struct coverage {
    uint64_t serials[MOST_COVERED]; // Or 0.
} coverage;

// The words of one flag that some elements depend on.
typedef struct check {
    references references;
    fault_flag flag;
    uint64_t serial;
    coverage *covered; // NULL unless it is merged.
    atomic_bool has_passed;
    int32_t word_count;
    fault_word words[];
} check;

// What one launch merges. The words may be of different flags.
typedef struct word_list {
    int32_t count;
    const fault_flag *flags[MAX_FAULTS];
    fault_word words[MAX_FAULTS];
} word_list;

static const char *const causes[FAULT_REASON_COUNT] = {
    [FAULT_INDEX] = "an index was out of range",
    [FAULT_OFFSETS] = "offsets were out of order or beyond their axis",
    [FAULT_NEGATIVE] = "a count or a bin was negative",
    [FAULT_EDGES] = "the edges of bins were out of order",
    [FAULT_WEIGHTS] = "a weight was negative or not finite, or a frequency was a fraction",
    [FAULT_NO_WEIGHT] = "too few weights were positive",
    [FAULT_QUANTILE] = "a quantile was not from 0 to 1, or a percentile not from 0 to 100",
    [FAULT_ALL_NAN] = "all elements of a row were NaN",
};

static const char *const flaws[FLAW_COUNT] = {
    [FLAW_NONE] = "was at fault",
    [FLAW_NOT_FINITE] = "had a NaN or an infinity",
    [FLAW_SINGULAR] = "was singular",
    [FLAW_INDEFINITE] = "was not positive definite",
    [FLAW_UNCONVERGED] = "did not converge",
};

static void check_release(check *own) {
    if (!own || !reference_drop(&own->references)) return;

    lw_buffer_release(own->flag.buffer);
    free(own->covered);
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
    faults_clear(into);
    for (int32_t i = 0; i < from->count; i++)
        if (!from->checks[i]->has_passed) append(into, from->checks[i]);
}

bool has_unseen_faults(const faults *set) {
    for (int32_t i = 0; i < set->count; i++)
        if (!set->checks[i]->has_passed) return true;
    return false;
}

// It has room for `most` words, and none yet.
static check *check_create(const fault_flag *flag, int32_t most) {
    static atomic_uint_fast64_t last_serial;

    check *made = allocate(sizeof *made + (size_t)most * sizeof *made->words);
    if (!made) return NULL;

    *made = (check){1, {lw_buffer_retain(flag->buffer), flag->stamp}, ++last_serial};
    return made;
}

static uint64_t offset_of(fault_word word) {
    return (uint64_t)word.number * sizeof(uint64_t);
}

static fault_word detail_of(fault_word word) {
    return (fault_word){word.number + MAX_FLAG_WORDS};
}

// Gives the word a slot of its own, so that one kernel serves whatever flags it comes from.
static lw_status describe_word(script *slots, lw_buffer **buffers, const fault_flag *flag,
                               fault_word word, operand *out) {
    int32_t number = slots->slots.all.count;
    buffers[number] = flag->buffer;
    TRY(vector_push(&slots->slots.all, (slot_size){(int64_t)lw_buffer_size(flag->buffer)}));

    layout where = {.offset = (int64_t)offset_of(word)};
    describe_operand(&slots->slots, number, LW_UINT64, &where, out);
    return LW_OK;
}

static value stamp_at(pass *p, int32_t number) {
    return pass_scalar(p, LW_UINT64, number * (int32_t)sizeof(uint64_t));
}

static value call(pass *p, builtin which, value a, value b) {
    return pass_call(p, builtin_function(which), LW_UINT64, 2, (value[]){a, b});
}

static value choose_if_less(pass *p, value a, value b, value if_less, value otherwise) {
    value is_less = pass_call(p, builtin_function(BUILTIN_less), LW_BOOL, 2, (value[]){a, b});
    return pass_call(p, builtin_function(BUILTIN_where), LW_UINT64, 3,
                     (value[]){is_less, if_less, otherwise});
}

static const char *common_origin(const word_list *all) {
    for (int32_t i = 1; i < all->count; i++)
        if (all->words[i].origin != all->words[0].origin) return NULL;
    return all->words[0].origin;
}

// Gives `merged` one more word. A word less its stamp is a reason or a far greater number, so the
// least of those says it all, with its detail. A short list is gone through again, so that one
// kernel serves all.
static lw_status launch_merge(const word_list *all, lw_device *device, check *merged) {
    LW_AUTO(pass) *p = pass_create();
    if (!p) return lw_error_status();

    __attribute__((cleanup(script_free))) script slots;
    script_init(device, NULL, &slots);
    lw_buffer *buffers[2 * (MAX_FAULTS + 1)];
    uint64_t stamps[MAX_FAULTS + 2] = {[MAX_FAULTS] = merged->flag.stamp, FAULT_REASON_COUNT};

    operand word;
    value least = stamp_at(p, MAX_FAULTS + 1), detail = least;
    for (int32_t i = 0; i < MAX_FAULTS; i++) {
        const fault_flag *flag = all->flags[i % all->count];
        TRY(describe_word(&slots, buffers, flag, all->words[i % all->count], &word));

        stamps[i] = flag->stamp;
        value raised = pass_load(p, &word);
        value reason = call(p, BUILTIN_subtract, raised, stamp_at(p, i));

        TRY(describe_word(&slots, buffers, flag, detail_of(all->words[i % all->count]), &word));
        detail = choose_if_less(p, reason, least, pass_load(p, &word), detail);
        least = call(p, BUILTIN_minimum, least, reason);
    }

    fault_word added = {merged->word_count, common_origin(all)};
    merged->words[merged->word_count++] = added;
    TRY(describe_word(&slots, buffers, &merged->flag, added, &word));
    pass_store(p, &word, call(p, BUILTIN_add, least, stamp_at(p, MAX_FAULTS)));
    TRY(describe_word(&slots, buffers, &merged->flag, detail_of(added), &word));
    pass_store(p, &word, detail);
    return run_pass(&slots, p, &(bindings){buffers, .scalars = (const uint8_t *)stamps},
                    &(bool){true});
}

// A list holds as many words as a set does checks, so the results fit one flag.
static lw_status merge_words(const faults *set, lw_device *device, check *merged) {
    word_list next = {0};
    for (int32_t i = 0; i < set->count; i++) {
        const check *each = set->checks[i];
        for (int32_t k = 0; k < each->word_count; k++) {
            if (next.count == MAX_FAULTS) {
                TRY(launch_merge(&next, device, merged));
                next.count = 0;
            }
            next.flags[next.count] = &each->flag;
            next.words[next.count++] = each->words[k];
        }
    }
    return next.count > 0 ? launch_merge(&next, device, merged) : LW_OK;
}

static void cover(coverage *own, uint64_t serial) {
    uint64_t *earliest = own->serials;
    for (uint64_t *each = own->serials; each < own->serials + MOST_COVERED; each++) {
        if (*each == serial) return;
        if (*each < *earliest) earliest = each;
    }
    if (serial > *earliest) *earliest = serial;
}

static lw_status cover_all(const faults *set, check *merged) {
    merged->covered = allocate(sizeof(coverage));
    if (!merged->covered) return LW_ERROR_MEMORY;

    for (int32_t i = 0; i < set->count; i++) {
        const check *each = set->checks[i];
        cover(merged->covered, each->serial);
        for (int32_t k = 0; each->covered && k < MOST_COVERED; k++)
            cover(merged->covered, each->covered->serials[k]);
    }
    return LW_OK;
}

// Whether `own` fails whenever `other` does, as far as is known.
static bool covers(const check *own, const check *other) {
    for (int32_t i = 0; own->covered && i < MOST_COVERED; i++)
        if (own->covered->serials[i] == other->serial) return true;
    return own == other;
}

static void drop_covered(faults *set, const check *by) {
    int32_t kept = 0;
    for (int32_t i = 0; i < set->count; i++) {
        if (covers(by, set->checks[i]))
            check_release(set->checks[i]);
        else
            set->checks[kept++] = set->checks[i];
    }
    set->count = kept;
}

static lw_status merge(faults *set, command_queue *waiting) {
    lw_device *device = waiting->device;
    if (waiting->launches) TRY(command_queue_submit(waiting));

    fault_flag flag;
    TRY(fault_flag_create(device, &flag));
    LW_AUTO(check) *merged = check_create(&flag, MAX_FLAG_WORDS);
    lw_buffer_release(flag.buffer);
    if (!merged) return lw_error_status();

    TRY(cover_all(set, merged));
    TRY(merge_words(set, device, merged));
    faults_clear(set);
    append(set, merged);
    return LW_OK;
}

static lw_status add_check(faults *into, command_queue *waiting, check *added) {
    if (added->has_passed) return LW_OK;
    for (int32_t i = 0; i < into->count; i++)
        if (covers(into->checks[i], added)) return LW_OK;
    drop_covered(into, added);

    // The first merge comes early, so that a loop does not compile in its thirteenth round.
    if (into->count == MAX_FAULTS || (into->count >= 2 && is_first_merge(waiting->device)))
        TRY(merge(into, waiting));
    append(into, added);
    return LW_OK;
}

lw_status faults_add_words(faults *into, command_queue *waiting, const fault_flag *flag,
                           int32_t count, const fault_word *words) {
    if (count == 0) return LW_OK;

    LW_AUTO(check) *made = check_create(flag, count);
    if (!made) return lw_error_status();

    made->word_count = count;
    memcpy(made->words, words, (size_t)count * sizeof *words);
    return add_check(into, waiting, made);
}

lw_status faults_add(faults *into, command_queue *waiting, const faults *from) {
    for (int32_t i = 0; i < from->count; i++) TRY(add_check(into, waiting, from->checks[i]));
    return LW_OK;
}

static lw_status report_matrix(uint64_t detail, const char *origin) {
    const char *found = flaws[detail % FLAW_COUNT];
    if (detail < FLAW_COUNT)
        return FAIL(LW_ERROR_MATRIX, "the matrix %s in %s, which this array comes from", found,
                    origin);

    return FAIL(LW_ERROR_MATRIX,
                "matrix %" PRIu64 " of the batch %s in %s, which this array comes from",
                detail / FLAW_COUNT - 1, found, origin);
}

static lw_status report_word(const fault_flag *flag, fault_word word, lw_device *device) {
    uint64_t bits;
    TRY(lw_buffer_read(flag->buffer, offset_of(word), &bits, sizeof bits, stream_of(device)));

    uint64_t reason = bits - flag->stamp;
    if (reason >= FAULT_REASON_COUNT) return LW_OK;

    const char *origin = word.origin ? word.origin : "earlier work";
    bool is_of_values = reason == FAULT_WEIGHTS || reason == FAULT_NO_WEIGHT ||
                        reason == FAULT_QUANTILE || reason == FAULT_ALL_NAN;
    if (reason != FAULT_MATRIX)
        return FAIL(is_of_values ? LW_ERROR_ARGUMENT : LW_ERROR_INDEX,
                    "%s in %s, which this array comes from", causes[reason], origin);

    uint64_t at = offset_of(detail_of(word));
    TRY(lw_buffer_read(flag->buffer, at, &bits, sizeof bits, stream_of(device)));
    return report_matrix(bits, origin);
}

lw_status faults_report(const faults *set, lw_device *device) {
    for (int32_t i = 0; i < set->count; i++) {
        check *each = set->checks[i];
        if (each->has_passed) continue;

        for (int32_t k = 0; k < each->word_count; k++)
            TRY(report_word(&each->flag, each->words[k], device));
        each->has_passed = true;
    }
    return LW_OK;
}
