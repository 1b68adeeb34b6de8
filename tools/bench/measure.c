#include "tools/bench/measure.h"

#include "tools/bench/check.h"
#include "tools/bench/threads.h"
#include "tools/command.h"

#include <math.h>

static extents extents_of(form chosen, int64_t length) {
    int64_t side = (int64_t)1 << ((__builtin_ctzll(length) + 1) / 2);
    extents all[] = {
        [FORM_FLAT] = {length, 1},
        [FORM_SQUARE] = {length / side, side},
        [FORM_NARROW] = {length / 4, 4},
        [FORM_SMALL_NARROW] = {length / 64, 4},
        [FORM_ROWS_OF_4096] = {length / 4096, 4096},
        [FORM_CENTRES] = {CENTRE_COUNT, 4},
    };
    return all[chosen];
}

static lw_array *view_of(const inputs *shared, operand wanted) {
    if (wanted.input == INPUT_NONE) return NULL;

    lw_array *flat = shared->arrays[wanted.input];
    if (wanted.form == FORM_FLAT) return lw_array_retain(flat);

    extents shape = extents_of(wanted.form, shared->length);
    LW_AUTO(lw_array) *used = lw_slice(flat, 0, 0, shape.rows * shape.columns, 1);
    return lw_reshape(used, 2, (int64_t[]){shape.rows, shape.columns});
}

// A case, with the views of its inputs.
typedef struct call {
    const bench_case *chosen;
    lw_array *x;
    lw_array *y;
    const inputs *shared;
} call;

static lw_array *make_call(const call *self, lw_array **second) {
    return self->chosen->work(&(operands){self->x, self->y, self->shared->composition, second});
}

static lw_status start_call(const void *context) {
    LW_AUTO(lw_array) *second = NULL;
    LW_AUTO(lw_array) *result = make_call(context, &second);
    return lw_evaluate(second ? 2 : 1, (lw_array *[]){result, second});
}

// So many results at once may not fit the device. Any other failure comes again when it is timed.
static void warm_up(void *part) {
    const trial *self = part;
    LW_AUTO(lw_array) *x = view_of(self->shared, self->chosen->x);
    LW_AUTO(lw_array) *y = view_of(self->shared, self->chosen->y);
    (void)start_call(&(call){self->chosen, x, y, self->shared});
}

lw_status prepare_trials(trial *trials, int count) {
    for (trial *each = trials; each < trials + count; each++) {
        TRY(inputs_make(each->shared, each->chosen->x.input));
        TRY(inputs_make(each->shared, each->chosen->y.input));
    }

    in_parallel(warm_up, trials, count, sizeof *trials);
    return LW_OK;
}

static lw_status read_sample(lw_array *result, double *sample) {
    *sample = NAN;
    if (lw_array_size(result) == 0) return LW_OK;

    union {
        uint32_t word;
        int64_t index;
        double fine;
        float floats[2];
    } got;
    LW_AUTO(lw_array) *flat = lw_reshape(result, 1, (int64_t[]){-1});
    LW_AUTO(lw_array) *element = lw_index(flat, 0, lw_array_size(flat) * 2 / 3);
    TRY(lw_array_read(element, &got, bytes_of(element)));

    switch (lw_array_dtype(element)) {
    case LW_UINT32: *sample = got.word; break;
    case LW_INT64: *sample = (double)got.index; break;
    case LW_FLOAT64: *sample = got.fine; break;
    default: *sample = got.floats[bytes_of(element) / sizeof(float) - 1];
    }
    return LW_OK;
}

lw_status measure_trial(trial *self) {
    const bench_case *chosen = self->chosen;
    measurement *out = &self->measured;
    LW_AUTO(lw_array) *x = view_of(self->shared, chosen->x);
    LW_AUTO(lw_array) *y = view_of(self->shared, chosen->y);

    call work = {chosen, x, y, self->shared};
    TRY(time_job(&(job){self->shared->device, start_call, &work}, TIME_CAREFULLY, &out->seconds));

    LW_AUTO(lw_array) *second = NULL;
    LW_AUTO(lw_array) *result = make_call(&work, &second);
    out->bytes = (double)(bytes_of(x) + bytes_of(y) + bytes_of(result) + bytes_of(second));
    TRY(lw_evaluate(1, &result));
    TRY(read_sample(second ? second : result, &self->sample));

    extents shape = extents_of(chosen->x.form, self->shared->length);
    if (chosen->judge) return chosen->judge(&(answer){shape.rows, result, second}, &self->error);
    return check_result(chosen, shape, result, &self->error);
}
