// Shuffles, votes, reduces and scans of a raw kernel's group, against their definitions.
#include "tests/kernels/source/raw_fixtures.h"

#include <stdio.h>
#include <string.h>

enum { GROUPS = 3, WARP = 32 };

#define PLACE                                                                                      \
    "const int size = lw_group_size(0) * lw_group_size(1) * lw_group_size(2);\n"                   \
    "const int t = (lw_item_id(2) * lw_group_size(1) + lw_item_id(1)) * lw_group_size(0) +\n"      \
    "              lw_item_id(0);\n"                                                               \
    "const int64_t i = lw_group_id(0) * size + t;\n"

// Fills a thread's row of results, given its number and the words of its whole group.
typedef void reference(const uint32_t *words, int size, int thread, uint32_t *row);

static void check_shape_of_group(lw_kernel *f, const int64_t *shape, int columns,
                                 reference *expect) {
    int size = (int)(shape[0] * shape[1] * shape[2]), count = GROUPS * size;
    if (size > kernel_property(f, "max_group_size")) return;

    uint32_t *words = random_words(count);
    uint32_t *expected = scratch((int64_t)count * columns, sizeof *expected);
    for (int64_t i = 0; i < count; i++)
        expect(words + i / size * size, size, (int)(i % size), expected + i * columns);

    uint64_t bytes = sizeof *expected * count * columns;
    LW_AUTO(lw_buffer) *in = holding(words, sizeof *words * count);
    LW_AUTO(lw_buffer) *out = zeroed(bytes);
    lw_grid grid = {sizeof grid, 3, {GROUPS, 1, 1}, {shape[0], shape[1], shape[2]}};
    assert_ok(lw_kernel_launch(f, stream, &grid, WITH(LW_BUFFER(in, 0), LW_BUFFER(out, 0))));
    assert_holds_at(out, expected, bytes);
}

// `body` fills `row` from the thread's `word`.
static void check_groups(const char *helpers, const char *body, int columns, reference *expect) {
    char source[4096];
    snprintf(source, sizeof source,
             "%s\nlw_kernel void f(const uint32_t *in, uint32_t *out) {\n" PLACE
             "const uint32_t word = in[i]; lw_global uint32_t *row = out + %d * i;\n%s\n}",
             helpers, columns, body);
    LW_AUTO(lw_kernel) *f = kernel_of(source, NULL);
    assert_in_range(kernel_property(f, "max_group_size"), 105, INT32_MAX);

    static const int64_t shapes[][3] = {
        {1, 1, 1}, {33, 1, 1}, {3, 5, 7}, {16, 16, 1}, {1024, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_shape_of_group(f, shapes[i], columns, expect);
}

static int lanes_beside(int size, int thread) {
    int left = size - thread / WARP * WARP;
    return left < WARP ? left : WARP;
}

static uint32_t word_of_lane(const uint32_t *words, int size, int thread, int lane) {
    bool is_there = lane >= 0 && lane < lanes_beside(size, thread);
    return words[is_there ? thread / WARP * WARP + lane : thread];
}

static void expect_shuffles(const uint32_t *words, int size, int thread, uint32_t *row) {
    int lane = thread % WARP;
    row[0] = word_of_lane(words, size, thread, (int)(words[thread] % 40) - 4);
    row[1] = word_of_lane(words, size, thread, lane - 3);
    row[2] = word_of_lane(words, size, thread, lane + 16);
    row[3] = (uint32_t)(int8_t)word_of_lane(words, size, thread, lane ^ 5);
    row[4] = words[size - 1] + words[thread];
    row[5] = (uint32_t)lane;
}

ARRAY_TEST(shuffles_move_values_of_any_size_and_keep_those_that_have_no_source) {
    check_groups("",
                 "row[0] = lw_shuffle(word, (int)(word % 40) - 4);\n"
                 "row[1] = lw_shuffle_up((uint64_t)word << 32, 3) >> 32;\n"
                 "lw_complex64 z = lw_shuffle_down(lw_complex(word >> 16, word & 65535), 16);\n"
                 "row[2] = (uint32_t)z.real << 16 | (uint32_t)z.imag;\n"
                 "row[3] = lw_shuffle_xor((int8_t)word, 5);\n"
                 "row[4] = lw_group_broadcast(word, size - 1) + lw_group_broadcast(word, -1);\n"
                 "row[5] = lw_lane_id();",
                 6, expect_shuffles);
}

static void expect_votes(const uint32_t *words, int size, int thread, uint32_t *row) {
    int first = thread / WARP * WARP;
    for (int lane = 0; lane < lanes_beside(size, thread); lane++) {
        row[0] |= (words[first + lane] >> 31) << lane;
        row[1] |= words[first + lane] % 41 == 0;
    }
    row[2] = !row[1];
    for (int i = 0; i < size; i++) row[3] |= words[i] % 151 == 0;
    row[4] = !row[3];
}

ARRAY_TEST(votes_count_only_the_threads_that_are_there) {
    check_groups("",
                 "row[0] = lw_ballot(word & 1U << 31);\n"
                 "row[1] = lw_warp_any(word % 41 == 0);\n"
                 "row[2] = lw_warp_all(word % 41 * 0.01f);\n"
                 "row[3] = lw_group_any(word % 151 == 0);\n"
                 "row[4] = lw_group_all(word % 151);",
                 5, expect_votes);
}

static float term(uint32_t word) {
    return (float)(int32_t)word * 0x1p-20f;
}

// The documented order: a tree within each warp, and the warps from left to right.
static float ordered_sum(const uint32_t *words, int count) {
    if (count == 1) return term(*words);

    int left = (count - 1) / WARP * WARP;
    if (count <= WARP) left = 1 << (31 - __builtin_clz((unsigned)count - 1));
    return ordered_sum(words, left) + ordered_sum(words + left, count - left);
}

static void expect_sums(const uint32_t *words, int size, int thread, uint32_t *row) {
    float sums[] = {ordered_sum(words, size), ordered_sum(words, thread + 1),
                    thread > 0 ? ordered_sum(words, thread) : 0};
    memcpy(row, sums, sizeof sums);

    int32_t least = INT32_MAX;
    for (int i = 0; i < size; i++) {
        row[3] += words[i];
        if ((int32_t)words[i] < least) least = (int32_t)words[i];
        if (words[i] > row[5]) row[5] = words[i];
    }
    row[4] = (uint32_t)least;
}

ARRAY_TEST(sums_have_the_documented_order) {
    check_groups("uint32_t bits(float x) { union { float f; uint32_t u; } b = {x}; return b.u; }",
                 "float x = (int32_t)word * 0x1p-20f;\n"
                 "row[0] = bits(lw_group_sum(x));\n"
                 "row[1] = bits(lw_group_inclusive_sum(x));\n"
                 "row[2] = bits(lw_group_exclusive_sum(lw_complex(1, x)).imag);\n"
                 "row[3] = lw_group_sum((int32_t)word);\n"
                 "row[4] = lw_group_min((int32_t)word);\n"
                 "row[5] = lw_group_max((uint64_t)word);",
                 6, expect_sums);
}

static void expect_compositions(const uint32_t *words, int size, int thread, uint32_t *row) {
    affine total = {1, 0};
    for (int i = 0; i < size; i++) {
        if (i == thread) row[2] = thread > 0 ? total.b : 77;
        total = compose(total, (affine){words[i], (uint32_t)i + 1});
        if (i == thread) row[1] = total.b;
    }
    row[0] = total.b;
}

ARRAY_TEST(an_operator_of_the_source_need_not_commute) {
    check_groups("typedef struct { uint32_t a, b, unused; } map;\n"
                 "static map then(map f, map g) { return (map){g.a * f.a, g.a * f.b + g.b}; }",
                 "map own = {word, t + 1};\n"
                 "row[0] = lw_group_reduce(own, then).b;\n"
                 "row[1] = lw_group_inclusive_scan(own, then).b;\n"
                 "row[2] = lw_group_exclusive_scan(own, then, (map){1, 77 + t}).b;",
                 3, expect_compositions);
}

static void expect_nested(const uint32_t *words, int size, int thread, uint32_t *row) {
    for (int lane = 0; lane < lanes_beside(size, thread); lane++)
        row[0] += thread % WARP >= lane ? words[thread - lane] : 0;
    row[1] = (uint32_t)(1 + size + 2 * size * size);
    row[2] = 3;
}

ARRAY_TEST(collectives_stand_in_helpers_loops_and_expressions) {
    check_groups("lw_constant uint32_t zero;\n"
                 "uint32_t warp_scan(uint32_t x) {\n"
                 "#pragma unroll 5\n"
                 "    for (int reach = 1; reach < 32; reach *= 2) {\n"
                 "        uint32_t earlier = lw_shuffle_up(x, reach);\n"
                 "        if (lw_lane_id() >= reach) x += earlier;\n"
                 "    }\n"
                 "    return x + zero;\n"
                 "}\n"
                 "lw_kernel void other(uint32_t *out) { *out = zero; }",
                 "row[0] = warp_scan(word);\n"
                 "int n = 1;\n"
                 "row[1] = n + lw_group_sum(n++) + lw_group_sum(lw_group_sum(n));\n"
                 "while (lw_group_any(t == size - 1 && n < 3)) n++;\n"
                 "row[2] = n;",
                 3, expect_nested);
}

ARRAY_TEST(misuse_is_refused_with_the_way_out) {
    static const char *const refused[][2] = {
        {"lw_shuffle(*x, 0.5f)", "takes an integer"},
        {"lw_shuffle(x, 0)", "takes a number or a struct dtype"},
        {"lw_group_min(lw_complex(1, 2))", "give lw_group_reduce"},
        {"lw_group_reduce(*x, 1)", "the name of a function"},
        {"lw_group_reduce(*x, twice)", "`twice` is none"},
        {"lw_group_reduce(*x, placed)", "`placed` uses ids"},
        {"lw_group_reduce(*x, first)", "values of its function's type"},
        {"lw_group_reduce((wide){0}, first)", "up to 32 bytes, not 36"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        char source[512];
        snprintf(source, sizeof source,
                 "typedef struct { float v[9]; } wide;\n"
                 "wide first(wide a, wide b) { return a; }\n"
                 "float twice(float a) { return 2 * a; }\n"
                 "float placed(float a, float b) { return a + b * lw_item_id(0); }\n"
                 "lw_kernel void f(float *x) { %s; }",
                 refused[i][0]);
        assert_error(!lw_program_create(device, "test", source, NULL), LW_ERROR_SYNTAX,
                     refused[i][1]);
    }
    assert_error(!lw_function_create("f", "int f(int x) { return lw_group_sum(x); }", 0, NULL),
                 LW_ERROR_SYNTAX, "`lw_group_sum` is not defined");
}

int main(void) {
    return run_all_tests(open_stream, close_stream);
}
