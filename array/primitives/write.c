#include "array/primitives/write.h"

#include "array/primitives/destination.h"
#include "array/primitives/map.h"
#include "array/primitives/wide.h"
#include "array/schedule/evaluate.h"
#include "array/schedule/fixed.h"
#include "core/base/error.h"
#include "core/base/hash_table.h"
#include "core/device/device.h"
#include "core/types/dtype.h"

#include <stdlib.h>

// One write on its way. It owns the arrays and the destination's node.
typedef struct job {
    const array_write *asked;
    array_write words; // What `asked` leads to, if the elements are wide.
    lw_array *values, *places;
    view destination;
    faults replaced; // Those of the old elements, while all of them are overwritten in place.
    bool is_void;
} job;

typedef struct jobs {
    int32_t count;
    job *at;
    target *targets;
    hash_table begun;   // The node that is written, by its storage.
    hash_table covered; // The last job that writes all of it, likewise.
} jobs;

static void jobs_free(jobs *all) {
    for (int32_t i = 0; i < all->count; i++) {
        release_word_write(&all->at[i].words);
        lw_array_release(all->at[i].values);
        lw_array_release(all->at[i].places);
        node_release(all->at[i].destination.node);
        faults_clear(&all->at[i].replaced);
    }
    free(all->at);
    free(all->targets);
    hash_table_free(&all->begun, NULL);
    hash_table_free(&all->covered, NULL);
}

bool can_combine_atomically(const lw_device *device, const lw_operator *op) {
    const dtype_info *type = dtype_of(op->dtype);
    bool is_word = type->size == 4 || (type->size == 8 && device_capabilities(device)->atomics64);
    return op->commutes && is_word && type->alignment == type->size;
}

// Captures the values and the places as they are now, in the shape of the whole write.
static lw_status read_operands(job *own) {
    const array_write *asked = own->asked;
    lw_array *destination = asked->to.array;
    lw_device *device;
    TRY(check_operands(asked->places ? 3 : 2,
                       (lw_array *[]){destination, asked->values, asked->places}, &device));
    TRY(check_writable(destination));

    layout shape = asked->to.starts;
    if (asked->places) {
        TRY(layout_join_shape(&shape, &asked->places->layout));
        TRY(layout_join_shape(&shape, &asked->values->layout));
        own->places = cast_like(device, asked->places, asked->places->dtype, &shape);
        if (!own->places) return lw_error_status();
    }

    own->values = cast_like(device, asked->values, destination->dtype, &shape);
    own->destination = view_of_rows(&asked->to);
    own->destination.node = NULL;
    return own->values ? layout_broadcast(&asked->to.starts, &shape, &own->destination.layout)
                       : lw_error_status();
}

static lw_status read_job(job *own, const array_write *asked) {
    own->asked = asked;
    if (asked->values && is_wide_element(asked->to.array->dtype)) {
        TRY(write_as_words(asked, &own->words));
        own->asked = &own->words;
    }
    return read_operands(own);
}

static lw_status read_all(jobs *all, const array_write *writes) {
    lw_status status = LW_OK;

    defer_foreign_reads();
    for (int32_t i = 0; i < all->count && status == LW_OK; i++)
        status = read_job(&all->at[i], &writes[i]);
    resume_foreign_reads();
    return status;
}

static bool has_work(const job *own) {
    return !own->is_void && array_bytes(own->values) > 0 && array_bytes(own->asked->to.array) > 0;
}

static bool writes_all(const job *own) {
    return !own->places && array_bytes(own->values) == own->asked->to.array->storage->node->bytes;
}

// A write is void if a later one covers its storage, and must then leave no fault behind.
static lw_status find_void_jobs(jobs *all) {
    for (int32_t i = all->count - 1; i >= 0; i--) {
        job *own = &all->at[i];
        storage *const *key = &own->asked->to.array->storage;
        own->is_void = hash_table_find(&all->covered, key, sizeof *key) != NULL;
        if (i > 0 && !own->is_void && writes_all(own))
            TRY(hash_table_add(&all->covered, key, sizeof *key, own));
    }
    return LW_OK;
}

static lw_status check_indices_of(lw_array *x) {
    if (!x) return LW_OK;

    graph_lock();
    bool may_fault = may_fault_locked(x->storage->node);
    graph_unlock();
    return may_fault ? lw_array_check(x) : LW_OK;
}

// A bad index is otherwise reported by the next read of the destination, which other code skips.
static lw_status check_foreign_writes(const jobs *all) {
    for (const job *each = all->at; each < all->at + all->count; each++) {
        if (!has_work(each) || !is_foreign(each->asked->to.array->storage->node)) continue;

        TRY(check_indices_of(each->places));
        TRY(check_indices_of(each->values));
    }
    return LW_OK;
}

// Writes to one storage share one node.
static lw_status begin_job(jobs *all, job *own) {
    lw_array *destination = own->asked->to.array;
    storage *const *key = &destination->storage;
    node *begun = hash_table_find(&all->begun, key, sizeof *key);
    if (begun) {
        own->destination.node = node_retain(begun);
        return LW_OK;
    }

    bool is_all = writes_all(own);
    node *written = begin_write(destination, !is_all          ? WRITE_PART
                                             : all->count > 1 ? WRITE_ALL_JOINTLY
                                                              : WRITE_ALL);
    if (!written) return lw_error_status();

    own->destination.node = written;
    if (is_all) {
        own->replaced = written->faults;
        written->faults.count = 0;
    }

    bool is_last = own == all->at + all->count - 1;
    return is_last ? LW_OK : hash_table_add(&all->begun, key, sizeof *key, written);
}

static lw_status run_jobs(jobs *all) {
    int32_t count = 0;
    for (job *each = all->at; each < all->at + all->count; each++) {
        if (!has_work(each)) continue;

        TRY(begin_job(all, each));
        all->targets[count++] =
            (target){each->values->storage->node, &each->destination,
                     each->places ? each->places->storage->node : NULL, each->asked->op};
    }
    return evaluate_targets(count, all->targets);
}

static void end_job(job *own, bool has_run) {
    node *written = own->destination.node;
    if (written && has_run) end_write(own->asked->to.array, written);
    if (written && !has_run && written->faults.count == 0)
        faults_copy(&written->faults, &own->replaced);
}

lw_status write_all(int32_t count, const array_write *writes) {
    __attribute__((cleanup(jobs_free))) jobs all = {0};
    all.at = allocate(((size_t)count + 1) * sizeof *all.at);
    all.targets = allocate(((size_t)count + 1) * sizeof *all.targets);
    if (!all.at || !all.targets) return lw_error_status();

    all.count = count;
    TRY(read_all(&all, writes));
    TRY(find_void_jobs(&all));
    TRY(check_foreign_writes(&all));

    lw_status status = run_jobs(&all);
    for (int32_t i = 0; i < count; i++) end_job(&all.at[i], status == LW_OK);
    return status;
}

static lw_status describe_assignment(lw_array *destination, lw_array *source, array_write *out) {
    if (!destination || !source) return fail_earlier();

    *out = (array_write){{destination, destination->layout}, source};
    return check_conversion(source, destination->dtype, "the destination");
}

lw_status lw_assign(lw_array *destination, lw_array *source) {
    ENTER();
    array_write only;
    TRY(describe_assignment(destination, source, &only));
    return write_all(1, &only);
}

lw_status lw_assign_all(int32_t count, lw_array *const *destinations, lw_array *const *sources) {
    ENTER();
    lw_device *device;
    TRY(check_operands(count, destinations, &device));
    TRY(check_operands(count, sources, &device));

    array_write *writes = allocate(((size_t)count + 1) * sizeof *writes);
    lw_status status = writes ? LW_OK : fail_earlier();
    for (int32_t i = 0; i < count && status == LW_OK; i++)
        status = describe_assignment(destinations[i], sources[i], &writes[i]);

    if (status == LW_OK) status = write_all(count, writes);
    free(writes);
    return status;
}
