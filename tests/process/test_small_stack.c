// Calls at the stated limits, from opening the device to closing it, on a thread of 128 KiB.
#include "tests/process/children.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The rest is for the application's own frames. AddressSanitizer's are several times as large.
#ifdef __SANITIZE_ADDRESS__
enum { STACK_BYTES = 512 << 10 };
#else
enum { STACK_BYTES = 112 << 10 };
#endif

static void *open_work_and_close(void *work) {
    EXPECT(open_device(NULL) == 0);
    ((void (*)(void))work)();
    close_device(NULL);
    return NULL;
}

static void on_small_stack(void (*work)(void)) {
    fflush(NULL);
    pid_t child = fork();
    if (child != 0) {
        assert_child_succeeds(child);
        return;
    }

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setguardsize(&attributes, STACK_BYTES);

    pthread_t thread;
    EXPECT(pthread_create(&thread, &attributes, open_work_and_close, work) == 0);
    pthread_join(thread, NULL);
    exit(EXIT_SUCCESS);
}

// `middle` within `depth` pairs of `before` and `after`. It lasts until the next call.
static const char *nest(const char *before, const char *middle, const char *after, int depth) {
    static char text[1 << 11];
    char *end = text;
    for (int i = 0; i < depth; i++) end = stpcpy(end, before);
    end = stpcpy(end, middle);
    for (int i = 0; i < depth; i++) end = stpcpy(end, after);
    return text;
}

static lw_array *three(void) {
    return lw_from_host(device, LW_INT32, 1, (int64_t[]){1}, (int32_t[]){3});
}

// Takes over `result`.
static void expect_element(lw_array *result, int32_t expected) {
    int32_t element = 0;
    EXPECT(lw_array_read(result, &element, sizeof element) == LW_OK && element == expected);
    lw_array_release(result);
}

static void expect_formula(const char *text, int32_t expected) {
    LW_AUTO(lw_array) *x = three();
    expect_element(lw_eval(device, text, 1, (const char *[]){"x"}, &x), expected);
}

static void nests_formulas(void) {
    expect_formula(nest("abs(", "x", ")", 199), 3);
    expect_formula(nest("max(", "x", ")", 199), 3);
    expect_formula(nest("[", "x", "]", 31), 3);
}

TEST(formulas_200_deep_fit) {
    on_small_stack(nests_formulas);
}

static void chains_calls(void) {
    LW_AUTO(lw_array) *x = three();
    lw_array *total = lw_array_retain(x);
    for (int i = 1; i < 20000; i++) {
        LW_AUTO(lw_array) *before = total;
        total = lw_add(before, x);
    }
    expect_element(total, 60000);
}

TEST(a_chain_of_20000_calls_fits) {
    on_small_stack(chains_calls);
}

// No reshape of a transpose has strides, so each step waits for the one before it.
static void nests_cuts(void) {
    const char *start = "(x + arange(6, dtype=int32))";
    char text[1 << 12];
    (void)snprintf(text, sizeof text, "max(%s)",
                   nest("abs(", start, ").reshape(2, 3).T.ravel()", 28));
    expect_formula(text, 8);
}

TEST(evaluations_that_wait_for_each_other_fit) {
    on_small_stack(nests_cuts);
}

static void compiles_a_deep_snippet(void) {
    char source[1 << 12];
    (void)snprintf(source, sizeof source, "int f(int x) { return %s; }",
                   nest("(1 + ", "x", ")", 127));
    LW_AUTO(lw_function) *function = lw_function_create("f", source, 0, NULL);
    LW_AUTO(lw_array) *x = three();
    expect_element(lw_map(function, 1, &x), 130);
}

TEST(a_snippet_128_deep_and_its_compiler_fit) {
    on_small_stack(compiles_a_deep_snippet);
}

static void runs_each_kind_of_kernel(void) {
    char text[1 << 12];
    (void)snprintf(text, sizeof text, "max(arange(2**17, dtype=int32).reshape(%s1).T + x)",
                   nest("2, ", "1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, ", "", 17));
    expect_formula(text, (1 << 17) + 2);
    expect_formula("sort(x - arange(10**5, dtype=int32))[-1]", 3);
    expect_formula("cumulative_sum(x + zeros(10**5, dtype=int32), dtype=int32)[x - 1]", 9);
    expect_formula(
        "astype((ones((9, 9), dtype=float32) @ ones((9, 9), dtype=float32))[0, 0], int32)", 9);
}

TEST(folds_of_32_axes_sorts_checks_and_products_fit) {
    on_small_stack(runs_each_kind_of_kernel);
}

static void nests_structs(void) {
    lw_dtype dtype = LW_INT32;
    for (int depth = 0; depth < 256; depth++) {
        char name[16];
        (void)snprintf(name, sizeof name, "level%d", depth);
        dtype = lw_dtype_struct(name, 1, (lw_field[]){{"inner", dtype, 0}});
    }

    LW_AUTO(lw_array) *x = lw_from_host(device, dtype, 1, (int64_t[]){2}, (int32_t[]){3, 4});
    expect_element(lw_eval(device, "x[argmax(arange(2))]", 1, (const char *[]){"x"}, &x), 4);
}

TEST(structs_256_deep_fit) {
    on_small_stack(nests_structs);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
