// Barriers in raw kernels, wherever the language allows a call.
#include "tests/kernels/source/raw_fixtures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require_host(void) {
    if (!is_backend("host")) skip();
}

static int32_t *run_with_cells(lw_kernel *f, const lw_grid *grid, int64_t count) {
    uint64_t size = (uint64_t)count * sizeof(int32_t);
    LW_AUTO(lw_buffer) *out = zeroed(size);
    assert_ok(lw_kernel_launch(f, stream, grid, WITH(LW_BUFFER(out, 0))));

    int32_t *cells = scratch(count, sizeof *cells);
    assert_ok(lw_buffer_read(out, 0, cells, size, stream));
    return cells;
}

ARRAY_TEST(groups_of_any_shape_scan_in_a_helper) {
    LW_AUTO(lw_kernel) *f =
        kernel_of("int32_t scan(lw_local int32_t *sums, int32_t i, int32_t count, int32_t own) {\n"
                  "    for (int32_t reach = 1; reach < count; reach *= 2) {\n"
                  "        sums[i] = own;\n"
                  "        lw_barrier();\n"
                  "        if (i >= reach) own += sums[i - reach];\n"
                  "        lw_barrier();\n"
                  "    }\n"
                  "    return own;\n"
                  "}\n"
                  "lw_kernel void f(int32_t *out) {\n"
                  "    lw_local int32_t sums[1024];\n"
                  "    int32_t row = lw_item_id(2) * lw_group_size(1) + lw_item_id(1);\n"
                  "    int32_t i = row * lw_group_size(0) + lw_item_id(0);\n"
                  "    int32_t count = lw_group_size(0) * lw_group_size(1) * lw_group_size(2);\n"
                  "    out += lw_group_id(0) * count;\n"
                  "    out[i] = scan(sums, i, count, i + (int32_t)lw_group_id(0));\n"
                  "}",
                  NULL);
    int64_t most = kernel_property(f, "max_group_size");
    if (is_backend("host")) assert_int_equal(most, 1024);

    enum { GROUPS = 37 };
    static const int64_t shapes[][3] = {{1, 1, 1}, {3, 5, 7}, {1024, 1, 1}, {16, 8, 8}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const int64_t *shape = shapes[i];
        int64_t count = shape[0] * shape[1] * shape[2];
        if (count > most) continue;

        lw_grid grid = {sizeof grid, 3, {GROUPS, 1, 1}, {shape[0], shape[1], shape[2]}};
        const int32_t *sums = run_with_cells(f, &grid, GROUPS * count);
        for (int64_t at = 0; at < GROUPS * count; at++) {
            int64_t last = at % count;
            assert_int_equal(sums[at], last * (last + 1) / 2 + (last + 1) * (at / count));
        }
    }
}

// Statements that return `expected` + i in thread i. ECHO(x) gives x, but only by way of another
// thread, and WAIT gives 0.
typedef struct sample {
    const char *body;
    int32_t expected;
} sample;

static const char sample_helpers[] =
    "#define ECHO(x) echo(tile, x)\n"
    "#define WAIT (lw_barrier(), 0)\n"
    "#define TILE lw_local int32_t *tile\n"
    "typedef struct { int32_t a, b[2]; } trio;\n"
    "int32_t trade(TILE, int32_t x);\n"
    "int32_t echo(TILE, int32_t x) { return trade(tile, trade(tile, x)); }\n"
    "int32_t trade(TILE, int32_t x) {\n"
    "    tile[lw_item_id(0) ^ 1] = x; lw_barrier(); x = tile[lw_item_id(0)]; lw_barrier();\n"
    "    return x;\n"
    "}\n"
    "int32_t doubled(int32_t *x) { lw_barrier(); return *x *= 2; }\n"
    "trio trio_of(int32_t a) { trio made = {a}; lw_barrier(); made.b[1] = 2 * a; return made; }\n"
    "int32_t sum_of(trio x, trio y) { lw_barrier(); return x.a + y.b[1]; }\n"
    "int32_t pick(const int32_t t[], int32_t at) { lw_barrier(); return t ? t[at] : 9; }\n"
    "int32_t digits(int32_t a, int32_t b, int32_t c) { return 100 * a + 10 * b + c; }\n";

static void check_samples(const sample *samples, int32_t count) {
    enum { THREADS = 6 };
    require_host();

    char *source = scratch(1 << 16, 1), *end = stpcpy(source, sample_helpers);
    for (int32_t i = 0; i < count; i++)
        end += sprintf(end, "int32_t sample_%d(TILE, int32_t i) { %s }\n", i, samples[i].body);
    end = stpcpy(end, "lw_kernel void f(int32_t *out) {\n"
                      "lw_local int32_t tile[8];\n"
                      "switch (lw_group_id(0)) {\n");
    for (int32_t i = 0; i < count; i++)
        end += sprintf(
            end, "case %d: out[lw_global_id(0)] = sample_%d(tile, lw_item_id(0)); break;\n", i, i);
    stpcpy(end, "} }");

    LW_AUTO(lw_kernel) *f = kernel_of(source, NULL);
    const int32_t *got = run_with_cells(f, GRID(count, THREADS), count * THREADS);
    for (int32_t at = 0; at < count * THREADS; at++) {
        const sample *run = &samples[at / THREADS];
        if (got[at] != run->expected + at % THREADS)
            fail_msg("`%s` gives %d in thread %d", run->body, got[at], at % THREADS);
    }
}

ARRAY_TEST(each_thread_keeps_its_variables_across_barriers) {
    static const sample samples[] = {
        {"int8_t a = 1; double b = i; bool c = true; WAIT; return a + b + c;", 2},
        {"const int a = i, n = 3; const float h = 0.5f; int t[n]; WAIT; return a + n / h + t[2];",
         6},
        {"int a = i; { int a = 5; WAIT; i += a; } WAIT; return i + (i - a);", 10},
        {"int t[] = {i, 2, 3}, m[2][2] = {[1][1] = 4}; WAIT; return t[0] + t[9] + m[1][1];", 7},
        {"int a = lw_item_id(0), b = 2 * a + 1, c = b; (c)++; { int a = b; WAIT; i = c - a; } "
         "return i + a;",
         1},
        {"int t[100]; t[99] = i; WAIT; return t[99];", 0},
        {"int a = i, *p = &a, **q = &p; WAIT; **q += 1; WAIT; return a;", 1},
        {"int t[2] = {1, i}, *p = t + 1, *none; WAIT; return p[5] + p[-7] + !none;", 2},
        {"const int n = 4; const int *p = &n; WAIT; return *p + i;", 4},
        {"trio *p = &(trio){i}; int *q = (trio){0, {i, 3}}.b; WAIT; return p->a + q[1];", 3},
        {"struct node { struct node *next; int a; } n = {&n, i}; WAIT; return n.next->a;", 0},
        {"int a = 1, b = ECHO(a + i), *p = &b, c[] = {ECHO(*p), WAIT}; return c[0] + a;", 2},
        {"int t[3] = {1, 2, i}; return pick(t + 1, 8) + pick(0, 0);", 9},
        {"return pick((trio){0, {i, 0}}.b, 0);", 0},
        {"return sum_of(trio_of(i), trio_of(4)) + trio_of(1).b[1];", 10},
        {"goto first; wait: WAIT; goto last; first:; int a = i + 1; goto wait; last: return a;", 1},
    };
    check_samples(samples, COUNT_OF(samples));
}

ARRAY_TEST(a_wait_in_an_expression_keeps_the_order_and_repeats_nothing) {
    static const sample samples[] = {
        {"int a = 3; return digits(a++, doubled(&a), a++) + a + i;", 397},
        {"int a = 3; return a + doubled(&a) * a + i;", 39},
        {"int a = 1; ECHO(a++); ECHO(ECHO(a++)); return a + i;", 3},
        {"int a = 1; return a += 2, doubled(&a), a + i;", 6},
        {"int a = 1, t[3] = {0}; t[doubled(&a)] = a; return t[2] + i;", 1},
        {"int a = 1, t[9] = {0}; t[doubled(&a)] = t[doubled(&a)] = 5; return t[4] + t[2] + i;", 10},
        {"int a = 1; a += doubled(&a); return a + i;", 4},
        {"int a = 1; int b = a > 1 && doubled(&a), c = a-- && ECHO(!a); return digits(a, b, c) + "
         "i;",
         1},
        {"int a = 1; int b = a || doubled(&a), c = WAIT || doubled(&a); return digits(a, b, c) + "
         "i;",
         211},
        {"int a = 1; return (a > 1 ? doubled(&a) : ECHO(a) ? ECHO(i) : doubled(&a)) + a;", 1},
        {"int a = 1; a ? lw_barrier() : (void)doubled(&a); return a + i;", 1},
        {"int a = 1; return (int)sizeof(doubled(&a)) + a + i;", 5},
    };
    check_samples(samples, COUNT_OF(samples));
}

ARRAY_TEST(every_part_of_a_statement_may_wait) {
    static const sample samples[] = {
        {"if (WAIT) return -1; else if (ECHO(0)) return -2; else if (!WAIT) i += ECHO(1); return "
         "i;",
         1},
        {"int n = 0; while (ECHO(n++) < 4) { if (n == 2) continue; i += n; } return i;", 8},
        {"int n = 0; do { if (++n == 2) continue; i += n; } while (ECHO(n) < 4); return i;", 8},
        {"int n = 0; do { WAIT; if (++n == 3) break; } while (!WAIT); return i + n;", 3},
        {"for (int n = ECHO(1); ECHO(n) < 9; doubled(&n)) { if (n == 2) continue; i += n; } "
         "return i;",
         13},
        {"int n; for (n = ECHO(2);; WAIT) if (++n == 5) break; return i + n;", 5},
        {"for (int n = 0; n < 3; n++) if (n == 1) i += 10; else i += WAIT + n; return i;", 12},
        {"for (int n = 0; n < 2; n++) for (int m = 0; m < 3; m++) i = ECHO(i) + m; return i;", 6},
        {"switch (ECHO(1)) { case 0: i += 1; case 1: i += ECHO(2); default: WAIT; i += 4; } "
         "return i;",
         6},
        {"int n = 0; again: i = ECHO(i + 1); if (++n < 3) goto again; return i;", 3},
    };
    check_samples(samples, COUNT_OF(samples));
}

ARRAY_TEST(a_barrier_does_not_wait_for_threads_that_have_returned) {
    require_host();
    LW_AUTO(lw_kernel) *f = kernel_of("lw_kernel void f(int32_t *out) {\n"
                                      "    lw_local int32_t sums[8];\n"
                                      "    int32_t i = lw_item_id(0);\n"
                                      "    sums[i] = i + 1;\n"
                                      "    for (int32_t half = 4; half > 0; half /= 2) {\n"
                                      "        out[i]++;\n"
                                      "        if (i >= half) return;\n"
                                      "        lw_barrier();\n"
                                      "        sums[i] += sums[i + half];\n"
                                      "    }\n"
                                      "    out[i] = sums[i];\n"
                                      "}",
                                      NULL);
    const int32_t expected[] = {36, 3, 2, 2, 1, 1, 1, 1};
    assert_memory_equal(run_with_cells(f, GRID(1, 8), 8), expected, sizeof expected);
}

ARRAY_TEST(threads_that_disagree_about_barriers_each_run_to_their_end) {
    require_host();
    LW_AUTO(lw_kernel) *f =
        kernel_of("void add(lw_global int32_t *to) { lw_barrier(); *to += 1; }\n"
                  "lw_kernel void f(int32_t *out) {\n"
                  "    int32_t i = lw_item_id(0);\n"
                  "    if (i % 2) {\n"
                  "        lw_global int32_t *own = out + i;\n"
                  "        lw_barrier();\n"
                  "        *own = 10;\n"
                  "    }\n"
                  "    for (int n = 0; n < i; n++) add(out + i);\n"
                  "}",
                  NULL);
    const int32_t expected[] = {0, 11, 2, 13, 4};
    assert_memory_equal(run_with_cells(f, GRID(1, 5), 5), expected, sizeof expected);
}

ARRAY_TEST(a_kernel_may_have_the_most_local_memory_and_variables_at_once) {
    require_host();
    LW_AUTO(lw_kernel) *f = kernel_of("lw_kernel void f(int32_t *out, lw_local int32_t *given) {\n"
                                      "    lw_local int32_t declared[1 << 18];\n"
                                      "    int32_t own[32000];\n"
                                      "    for (int i = 0; i < 32000; i++) own[i] = 1;\n"
                                      "    for (int i = 0; i < 1 << 18; i++) declared[i] = 2;\n"
                                      "    for (int i = 0; i < 1 << 16; i++) given[i] = 4;\n"
                                      "    lw_barrier();\n"
                                      "    *out = own[*out] + declared[*out] + given[*out];\n"
                                      "}",
                                      NULL);
    LW_AUTO(lw_buffer) *out = zeroed(4);
    assert_ok(lw_kernel_launch(f, stream, GRID(1, kernel_property(f, "max_group_size")),
                               WITH(LW_BUFFER(out, 0), LW_LOCAL_BYTES(4 << 16))));
    assert_holds(out, int32_t, 7);
}

ARRAY_TEST(results_too_large_to_keep_across_barriers_are_refused) {
    require_host();
    const char *source =
        "typedef struct { int a[10000]; } large;\n"
        "large g(void) { large made = {0}; lw_barrier(); return made; }\n"
        "lw_kernel void f(int *x) { *x = g().a[0] + g().a[1] + g().a[2] + g().a[3]; }";
    assert_error(!lw_program_create(device, "test", source, NULL), LW_ERROR_SYNTAX,
                 "have helpers write large results through a pointer");
}

ARRAY_TEST(a_compile_error_after_barriers_shows_the_users_own_line) {
    static const char *const mistakes[] = {"n = 1;", "*x = absent;"};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        char source[256];
        snprintf(source, sizeof source,
                 "int wait(int n) { lw_barrier(); return n; }\n"
                 "lw_kernel void f(int *x) {\n"
                 "    const int n = wait(\n*x);\n"
                 "    for (int i = 0;\n i < wait(n);\n i++) lw_barrier();\n"
                 "    %s\n"
                 "}",
                 mistakes[i]);
        assert_error(!lw_program_create(device, "mine.c", source, NULL), LW_ERROR_COMPILE,
                     is_backend("cuda") ? "mine.c(8)" : "mine.c:8");
    }
}

// As a backend does whose prelude lacks LW_RESUMED_KERNEL.
ARRAY_TEST(threads_that_cannot_be_resumed_have_barriers_only_in_groups_of_one) {
    require_host();
    close_stream(NULL);
    setenv("LANEWISE_CAPABILITIES", "serial_group_bytes=0", 1);
    assert_int_equal(open_stream(NULL), 0);

    LW_AUTO(lw_kernel) *f =
        kernel_of("lw_kernel void f(int32_t *x) { lw_barrier(); *x = 7; }", NULL);
    assert_int_equal(*run_with_cells(f, GRID(1, 1), 1), 7);

    LW_AUTO(lw_buffer) *x = zeroed(4);
    assert_error(lw_kernel_launch(f, stream, GRID(1, 2), WITH(LW_BUFFER(x, 0))),
                 LW_ERROR_UNSUPPORTED, "use an OpenCL device");
}

int main(void) {
    return run_all_tests(open_stream, close_stream);
}
