#include "array/ops/replay/arguments.h"

#include "core/base/error.h"
#include "core/types/dtype.h"

#include <string.h>

static const char *mismatch_of_one(const lw_recording *r, const taped_view *recorded,
                                   const lw_array *x) {
    layout where;
    layout_of_taped(r, recorded, &where);
    size_t size = (size_t)where.ndim * sizeof(int64_t);

    if (x->dtype != recorded->dtype || x->is_weak != recorded->is_weak) return "has another dtype";
    if (x->layout.ndim != where.ndim || memcmp(x->layout.shape, where.shape, size) != 0)
        return "has another shape";
    if (x->device != recorded->device) return "is on another device or stream";
    if (!x->read_only_as != !recorded->read_only_as) return "is read-only, or is no longer";
    for (int32_t axis = 0; axis < where.ndim; axis++)
        if (where.shape[axis] > 1 && x->layout.strides[axis] != where.strides[axis])
            return "has other strides";
    return NULL;
}

static bool shares_anew(const lw_recording *r, lw_array *const *arguments, int32_t number) {
    const storage *given = arguments[number]->storage;
    int32_t own = r->views.at[number].variable;
    for (int32_t i = 0; i < number; i++)
        if (arguments[i]->storage == given && r->views.at[i].variable != own) return true;

    VECTOR_EACH (each, &r->outers)
        if (*each != own && r->variables.at[*each].outer->storage == given) return true;
    return false;
}

// How argument `number` differs from the recorded one, in words; or NULL.
static const char *mismatch(const lw_recording *r, lw_array *const *arguments, int32_t number) {
    const taped_view *recorded = &r->views.at[number];
    const variable *of = &r->variables.at[recorded->variable];
    const lw_array *x = arguments[number];
    const char *found = mismatch_of_one(r, recorded, x);
    if (found) return found;

    if (!x->device) {
        size_t size = (size_t)dtype_of(x->dtype)->size;
        bool is_same =
            memcmp(scalar_of(x), of->outer->storage->scalar + recorded->offset, size) == 0;
        return is_same ? NULL : "is a scalar of another value";
    }

    int64_t shift = x->layout.offset - recorded->offset;
    if (of->outer && (x->storage != of->outer->storage || shift != 0))
        return "is not the array that the recorded calls also reached by another way";
    if (shares_anew(r, arguments, number)) return "shares elements with an array that it did not";

    const lw_array *first = arguments[of->argument];
    if (x->storage != first->storage ||
        shift != first->layout.offset - r->views.at[of->argument].offset)
        return "does not share elements with an earlier argument as it did";

    if (!is_aligned_to(x->storage, shift, of->alignment))
        return "is not aligned for a view as another dtype that the recording takes";

    bool is_within = of->first_byte > of->end_byte ||
                     (of->first_byte + shift >= 0 && of->end_byte + shift <= x->storage->bytes);
    return is_within ? NULL : "lacks elements beside its own that the recording uses";
}

lw_status check_replayable(const lw_recording *r, int32_t count, lw_array *const *arguments) {
    if (!r) return fail_earlier();
    if (r->state != ENDED || r->lacks_memory)
        return FAIL(LW_ERROR_ARGUMENT, "the recording has not been ended with success");
    return check_list(count, arguments);
}

int32_t lw_recording_accepts(const lw_recording *recording, int32_t count,
                             lw_array *const *arguments) {
    ENTER();
    if (check_replayable(recording, count, arguments) != LW_OK) return -1;
    if (count != recording->argument_count) return 0;

    for (int32_t i = 0; i < count; i++)
        if (mismatch(recording, arguments, i)) return 0;
    return 1;
}

lw_status check_arguments(const lw_recording *r, int32_t count, lw_array *const *arguments) {
    if (count != r->argument_count)
        return FAIL(LW_ERROR_ARGUMENT, "the recording takes %d arguments, not %d",
                    r->argument_count, count);

    for (int32_t i = 0; i < count; i++) {
        const char *found = mismatch(r, arguments, i);
        if (!found) continue;

        layout recorded;
        layout_of_taped(r, &r->views.at[i], &recorded);
        return FAIL(LW_ERROR_ARGUMENT,
                    "argument %d %s: it is %s of shape %s, and was %s of shape %s", i, found,
                    dtype_of(arguments[i]->dtype)->name, SHAPE_TEXT(&arguments[i]->layout),
                    dtype_of(r->views.at[i].dtype)->name, SHAPE_TEXT(&recorded));
    }
    return LW_OK;
}
