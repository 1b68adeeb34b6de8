// Large passes between views whose axes lie in any order, forwards or backwards: see
// kernels/cpu/device/staging.h. Each must give what a plain loop gives.
#include "tests/support/arrays.h"

enum { RANK = 3, SOME_ELEMENTS = 40000 };

typedef struct problem {
    int64_t shape[RANK];
    int32_t axis;
    lw_dtype dtype;
    int64_t words; // In an element. Each is added by itself.
} problem;

static int64_t random_below(int64_t bound) {
    return (*random_words(1) >> 8) % bound;
}

// Two extents are tiny, odd or round, and the third has what they leave.
static problem random_problem(lw_dtype dtype) {
    problem drawn = {.axis = (int32_t)random_below(RANK), .dtype = dtype};
    drawn.words = lw_dtype_size(dtype) / (int64_t)sizeof(uint32_t);

    int64_t left = SOME_ELEMENTS + random_below(SOME_ELEMENTS), first = random_below(RANK);
    for (int k = 1; k < RANK; k++) {
        const int64_t kinds[] = {2 + random_below(6), 9 + random_below(90), 16 << random_below(3)};
        left /= drawn.shape[(first + k) % RANK] = kinds[random_below(COUNT_OF(kinds))];
    }
    drawn.shape[first] = left;
    return drawn;
}

// Its words are too small to carry into each other.
static lw_array *random_view(const int64_t *shape, const problem *like) {
    static const int32_t orders[][RANK] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                           {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    const int32_t *order = orders[random_below(COUNT_OF(orders))];
    int64_t stored[RANK];
    for (int k = 0; k < RANK; k++) stored[order[k]] = shape[k];

    const int64_t count = shape[0] * shape[1] * shape[2] * like->words;
    uint32_t *words = random_words(count);
    for (int64_t i = 0; i < count; i++) words[i] %= 1000;

    lw_array *x = keep(lw_from_host(device, like->dtype, RANK, stored, words));
    x = keep(lw_permute_dims(x, RANK, order));
    return random_below(3) ? x : keep(lw_flip(x, AXES((int32_t)random_below(RANK))));
}

static void assert_assigned(lw_array *result, const problem *like, const uint32_t *expected) {
    lw_array *room = random_view(lw_array_shape(result), like);
    assert_ok(lw_assign(room, result));
    lw_array_release(result);
    assert_elements_at(room, expected,
                       (size_t)(lw_array_size(room) * like->words) * sizeof *expected);
}

// The number of a word among those that are left, once the axis is folded.
static int64_t row_of(const problem *is, int64_t word) {
    int64_t inner = is->words;
    for (int k = is->axis + 1; k < RANK; k++) inner *= is->shape[k];
    return word / inner / is->shape[is->axis] * inner + word % inner;
}

static void check_layout(const problem *is, lw_function *add, lw_operator *sum) {
    int64_t rows[RANK] = {is->shape[0], is->shape[1], is->shape[2]};
    rows[is->axis] = 1;
    lw_array *x = random_view(is->shape, is), *y = random_view(rows, is);

    const int64_t count = lw_array_size(x) * is->words;
    const uint32_t *of_x = elements_of(x), *of_y = elements_of(y);
    uint32_t *added = scratch(count, sizeof *added), *running = scratch(count, sizeof *running);
    uint32_t *totals = scratch(count, sizeof *totals);
    for (int64_t i = 0; i < count; i++) {
        added[i] = of_x[i] + of_y[row_of(is, i)];
        running[i] = totals[row_of(is, i)] += of_x[i];
    }

    assert_assigned(lw_map(add, ARRAYS(x, y)), is, added);
    assert_assigned(lw_scan(sum, x, is->axis, NULL), is, running);
    assert_assigned(lw_reduce(sum, x, 1, &is->axis, LW_OPTIONS(lw_reduce_options, .keepdims = 1)),
                    is, totals);
    release_kept(NULL);
}

static void check_layouts(int count, lw_dtype dtype, lw_function *add, lw_operator *sum) {
    for (int i = 0; i < count; i++) check_layout((problem[]){random_problem(dtype)}, add, sum);
}

ARRAY_TEST(words_lie_in_any_way) {
    check_layouts(16, LW_UINT32, lw_function_find("add"), lw_operator_find("sum", LW_UINT32));
}

ARRAY_TEST(so_do_double_words) {
    check_layouts(8, LW_UINT64, lw_function_find("add"), lw_operator_find("sum", LW_UINT64));
}

ARRAY_TEST(and_structs_whose_size_is_no_power_of_two) {
    static const char source[] = "triple add(triple a, triple b) {\n"
                                 "    for (int i = 0; i < 3; i++) a.at[i] += b.at[i];\n"
                                 "    return a;\n"
                                 "}\n";
    need_compiler();
    const lw_dtype triple = lw_dtype_struct("triple", 1, &(lw_field){"at", LW_UINT32, 3});
    LW_AUTO(lw_function) *add = lw_function_create("add", source, 1, &triple);
    LW_AUTO(lw_operator) *sum = lw_operator_create(add, (uint32_t[3]){0}, LW_COMMUTATIVE);
    check_layouts(4, triple, add, sum);
}

int main(void) {
    add_settings("LANEWISE_CPU_TUNING", "cached_bytes=1024");

    return run_all_tests(open_device, close_device);
}
