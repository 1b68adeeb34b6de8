// Passes that ask the most of a loop nest's scratch memory, stack and compiler.
#include "tests/support/arrays.h"

#include <pthread.h>

// The largest element that a function may take.
typedef struct bulky {
    uint32_t words[256];
} bulky;

static lw_dtype bulky_dtype(void) {
    return lw_dtype_struct("bulky", 1, (lw_field[]){{"words", LW_UINT32, 256}});
}

static lw_function *bulky_function(const char *name, const char *source) {
    return lw_function_create(name, source, LIST(lw_dtype, bulky_dtype()));
}

static lw_array *random_bytes(int64_t rows, int64_t columns) {
    return keep(
        lw_from_host(device, LW_UINT8, SHAPE(rows, columns), random_words(rows * columns / 4 + 1)));
}

// Long enough for the loops of a large pass, and for those of a small one.
static void assert_picks_by_low_bits(const char *source) {
    need_compiler();
    LW_AUTO(lw_function) *pick = lw_function_create("pick", source, 0, NULL);

    const int64_t counts[] = {1000, 1 << 20};
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        uint32_t *words = random_words(counts[k]);
        lw_array *x = vector_of(LW_UINT32, counts[k], words);
        lw_array *picked = keep(lw_map(pick, ARRAYS(x)));

        for (int64_t i = 0; i < counts[k]; i++) words[i] += words[i] % 4 * 100;
        assert_elements_at(picked, words, (size_t)counts[k] * sizeof *words);
    }
}

ARRAY_TEST(each_element_has_a_snippets_array_to_itself) {
    assert_picks_by_low_bits("uint32_t pick(uint32_t x) {\n"
                             "    uint32_t choices[4] = {x, x + 100, x + 200, x + 300};\n"
                             "    return choices[x % 4];\n"
                             "}");
}

ARRAY_TEST(and_the_variables_that_it_points_at) {
    assert_picks_by_low_bits("uint32_t pick(uint32_t x) {\n"
                             "    uint32_t even = x, odd = 0;\n"
                             "    uint32_t *chosen = x % 2 ? &odd : &even;\n"
                             "    *chosen += x % 4 * 100;\n"
                             "    return even + odd;\n"
                             "}");
}

ARRAY_TEST(also_if_a_helper_gives_the_pointer) {
    assert_picks_by_low_bits("uint32_t *either(bool is_odd, uint32_t *odd, uint32_t *even) {\n"
                             "    return is_odd ? odd : even;\n"
                             "}\n"
                             "uint32_t pick(uint32_t x) {\n"
                             "    uint32_t even = x, odd = 0;\n"
                             "    *either(x & 1, &odd, &even) += (x & 3) * 100;\n"
                             "    return even + odd;\n"
                             "}");
}

// To use up the cache lines of a transposed operand, a scan takes many positions at once.

ARRAY_TEST(a_scan_of_a_few_long_columns_reads_a_transposed_operand) {
    enum { ALONG = 330001, COLUMNS = 5, COUNT = ALONG * COLUMNS };
    uint32_t *sums = random_words(COUNT);
    lw_array *x = keep(lw_from_host(device, LW_UINT32, SHAPE(ALONG, COLUMNS), sums));
    lw_array *y = random_bytes(COLUMNS, ALONG);

    const uint8_t *bytes = elements_of(y);
    for (int i = 0; i < COUNT; i++)
        sums[i] += bytes[i % COLUMNS * ALONG + i / COLUMNS] + (i < COLUMNS ? 0 : sums[i - COLUMNS]);
    assert_elements_at(formula("cumsum(x + y.T, axis=0, dtype=uint32)", x, y), sums,
                       COUNT * sizeof *sums);
}

ARRAY_TEST(so_does_a_scan_of_the_largest_elements) {
    need_compiler();
    skip_unless(!property("gpu"), "A GPU has no loop nests.");

    enum { ALONG = 520, COLUMNS = 48, COUNT = ALONG * COLUMNS, PITCH = 2100 };
    const uint32_t *words = random_words(COUNT);
    lw_array *x = keep(lw_from_host(device, LW_UINT32, SHAPE(ALONG, COLUMNS), words));
    lw_array *wide = random_bytes(COLUMNS, PITCH);
    lw_array *y = keep(lw_matrix_transpose(keep(lw_slice(wide, 1, 0, ALONG, 1))));

    const uint8_t *bytes = elements_of(wide);
    bulky *sums = scratch(COUNT, sizeof *sums);
    for (int i = 0; i < COUNT; i++)
        sums[i].words[0] = words[i] + bytes[i % COLUMNS * PITCH + i / COLUMNS] +
                           (i < COLUMNS ? 0 : sums[i - COLUMNS].words[0]);

    LW_AUTO(lw_function) *start =
        bulky_function("start", "bulky start(uint32_t x) { bulky b = {{x}}; return b; }");
    LW_AUTO(lw_function) *add = bulky_function(
        "add", "bulky add(bulky a, bulky b) { a.words[0] += b.words[0]; return a; }");
    LW_AUTO(lw_operator) *op = lw_operator_create(add, &(bulky){0}, 0);
    lw_array *terms = keep(lw_map(start, ARRAYS(formula("x + y", x, y))));
    assert_elements_at(keep(lw_scan(op, terms, 0, NULL)), sums, COUNT * sizeof *sums);
}

enum { TARGETS = 10 };

static void *evaluate_targets(void *targets) {
    return lw_evaluate(TARGETS, targets) == LW_OK ? targets : NULL;
}

// Two megabytes are enough for a thread to run kernels itself.
static void evaluate_on_modest_stack(lw_array **targets) {
    pthread_attr_t modest;
    pthread_attr_init(&modest);
    pthread_attr_setstacksize(&modest, 2 << 20);

    pthread_t thread;
    void *evaluated;
    assert_int_equal(pthread_create(&thread, &modest, evaluate_targets, (void *)targets), 0);
    pthread_join(thread, &evaluated);
    pthread_attr_destroy(&modest);
    assert_non_null(evaluated);
}

ARRAY_TEST(many_of_the_largest_elements_are_replaced_by_a_choice_on_a_sine) {
    skip_unless(!property("gpu"), "A GPU has no loop nests.");

    enum { COUNT = 4500 };
    const bulky *given = (bulky *)random_words(COUNT * COUNT_OF(given->words));
    lw_array *y = vector_of(bulky_dtype(), COUNT, given);
    bulky *expected = scratch(COUNT, sizeof *expected);
    lw_array *targets[TARGETS];
    for (int k = 0; k < TARGETS; k++) targets[k] = vector_of(bulky_dtype(), COUNT, expected);

    lw_array *is_chosen =
        formula("sin(astype(x % 2 * 3 + 1, float32)) > 0", counting(SHAPE(COUNT)), NULL);
    for (int k = 0; k < TARGETS; k++) {
        LW_AUTO(lw_array) *chosen = lw_where(is_chosen, y, targets[k]);
        assert_ok(lw_assign(targets[k], chosen));
    }
    evaluate_on_modest_stack(targets);

    for (int i = 0; i < COUNT; i += 2) expected[i] = given[i];
    for (int k = 0; k < TARGETS; k++)
        assert_elements_at(targets[k], expected, COUNT * sizeof *expected);
}

// gcc does not finish this if it is left to vectorise across the pieces of a row.
ARRAY_TEST(a_scan_of_structs_of_bytes_is_compiled) {
    need_compiler();

    enum { COUNT = 1000, FIELDS = 3 };
    lw_dtype colour = lw_dtype_struct(
        "colour", FIELDS, (lw_field[]){{"r", LW_UINT8}, {"g", LW_UINT8}, {"b", LW_UINT8}});
    LW_AUTO(lw_function) *blend = lw_function_create(
        "blend",
        "colour blend(colour p, colour q) { p.r += q.r; p.g += q.g; p.b += q.b; return p; }",
        LIST(lw_dtype, colour));
    LW_AUTO(lw_operator) *op = lw_operator_create(blend, (uint8_t[FIELDS]){0}, 0);

    uint8_t *sums = (uint8_t *)random_words(COUNT);
    lw_array *x = vector_of(colour, COUNT, sums);
    for (int i = FIELDS; i < COUNT * FIELDS; i++) sums[i] += sums[i - FIELDS];
    assert_elements_at(keep(lw_scan(op, x, 0, NULL)), sums, (size_t)COUNT * FIELDS);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
