// Arrays that follow a rule, and random ones.
#include "array/formula/functions/callable.h"
#include "core/types/dtype.h"

#define RANDOM_OPTIONS(given)                                                                      \
    LW_OPTIONS(lw_random_options, .sequence = (given)->sequence, .first_item = (given)->first_item)

static lw_dtype dtype_or_float64(const call *given) {
    return given->dtype == LW_INFER ? LW_FLOAT64 : given->dtype;
}

static lw_array *make_constant(const call *given) {
    return given->function->create(given->device, dtype_or_float64(given), given->shape.count,
                                   given->shape.items);
}

static lw_array *make_full(const call *given) {
    return lw_full(given->device, given->dtype, given->shape.count, given->shape.items,
                   given->values);
}

static lw_array *make_like(const call *given) {
    return given->function->like(given->x, given->dtype);
}

static lw_array *make_full_like(const call *given) {
    return lw_full_like(given->x, given->dtype, given->values);
}

// One bound is the end, and the start is then 0.
static lw_array *make_arange(const call *given) {
    if (!given->start && !given->stop)
        return FAIL_NULL(LW_ERROR_SYNTAX, "stop is missing, as in arange(10) or arange(2, 10)");

    LW_AUTO(lw_array) *zero = lw_int(0);
    return lw_arange(given->device, given->dtype, given->start && given->stop ? given->start : zero,
                     given->stop ? given->stop : given->start, given->step);
}

// Integers are rounded down.
static lw_array *make_linspace(const call *given) {
    bool is_whole = given->dtype != LW_INFER && is_integer(given->dtype);
    LW_AUTO(lw_array) *points =
        lw_linspace(given->device, is_whole ? LW_INFER : given->dtype, given->start, given->stop,
                    given->count, given->endpoint);
    if (!is_whole) return lw_array_retain(points);

    LW_AUTO(lw_array) *floors = lw_floor(points);
    return lw_astype(floors, given->dtype);
}

static lw_array *make_eye(const call *given) {
    int64_t columns = given->count;
    if (given->value.kind != VALUE_NONE) TRY_NULL(value_as_integer(&given->value, "M", &columns));
    return lw_eye(given->device, dtype_or_float64(given), given->count, columns, given->k);
}

static lw_array *make_triangle(const call *given) {
    return given->function->triangle(given->x, given->k);
}

static lw_status give_meshgrid(const call *given, formula_value *out) {
    bool is_ij = false;
    TRY(read_choice(given, "xy", "ij", &is_ij));

    AUTO_ARRAYS(grids);
    TRY(new_array_list(given->arrays.count, &grids));
    TRY(lw_meshgrid(grids.count, given->arrays.items, is_ij ? LW_GRID_IJ : LW_GRID_XY,
                    grids.items));
    return make_results(grids.count, grids.items, out);
}

static lw_array *make_random(const call *given) {
    return given->function->draw(given->device, given->dtype, given->shape.count,
                                 given->shape.items, given->seed, RANDOM_OPTIONS(given));
}

static lw_array *make_random_integers(const call *given) {
    return lw_random_integers(given->device, given->dtype, given->shape.count, given->shape.items,
                              given->seed, given->start, given->stop, given->endpoint,
                              RANDOM_OPTIONS(given));
}

#define DRAWING "seed, dtype=None, sequence=0, first_item=0)"

const callable create_functions[] = {
    {"empty(shape, dtype=None)", make_constant, .create = lw_empty},
    {"zeros(shape, dtype=None)", make_constant, .create = lw_zeros},
    {"ones(shape, dtype=None)", make_constant, .create = lw_ones},
    {"full(shape, fill_value, dtype=None)", make_full},
    {"empty_like(x, dtype=None)", make_like, .like = lw_empty_like},
    {"zeros_like(x, dtype=None)", make_like, .like = lw_zeros_like},
    {"ones_like(x, dtype=None)", make_like, .like = lw_ones_like},
    {"full_like(x, fill_value, dtype=None)", make_full_like},
    {"arange(start=None, stop=None, step=1, dtype=None)", make_arange},
    {"linspace(start, stop, num=50, endpoint=True, *, dtype=None)", make_linspace},
    {"eye(N, M=None, k=0, dtype=None)", make_eye},
    {"identity(n, dtype=None)", make_eye},
    {"tril(x, k=0)", make_triangle, .triangle = lw_tril},
    {"triu(x, k=0)", make_triangle, .triangle = lw_triu},
    {"meshgrid(*arrays, indexing='xy')", .give = give_meshgrid},
    {"random_bits(shape, *, " DRAWING, make_random, .draw = lw_random_bits},
    {"random_uniform(shape, *, " DRAWING, make_random, .draw = lw_random_uniform},
    {"random_normal(shape, *, " DRAWING, make_random, .draw = lw_random_normal},
    {"random_integers(low, high, shape, *, endpoint=False, " DRAWING, make_random_integers},
    {0},
};
