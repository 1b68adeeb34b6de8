// The command times things, but these tests read only what it checks and what it counts.
#include "tests/tools/spawn.h"

#include <stdio.h>
#include <string.h>

#define bench(...) spawn((launcher){"LANEWISE_CLI"}, ARGUMENTS("bench", __VA_ARGS__))

static int occurrences(const char *text, const char *fragment) {
    int count = 0;
    for (const char *at = text; (at = strstr(at, fragment)); at++) count++;
    return count;
}

static void assert_all_pass(outcome ran, int count) {
    assert_string_equal(ran.errors, "");
    assert_int_equal(ran.code, 0);
    assert_int_equal(occurrences(ran.output, "\"passed\": true"), count);
}

// Whether the JSON's line for the case `name` holds `fragment`.
static bool case_has(outcome ran, const char *name, const char *fragment) {
    char start[128];
    (void)snprintf(start, sizeof start, "{\"name\": \"%s\"", name);
    const char *line = strstr(ran.output, start);
    const char *found = line ? strstr(line, fragment) : NULL;
    return found && found < strchr(line, '\n');
}

FILE_TEST(every_case_of_the_suite_is_right_and_counts_its_fewest_bytes) {
    outcome ran = bench("--size", "13", "--json");
    assert_all_pass(ran, 26);

    assert_true(case_has(ran, "keyed-scan", "\"bytes\": 98304,"));
    assert_true(case_has(ran, "histogram", "\"bytes\": 34816,"));
    assert_true(case_has(ran, "nearest", "\"bytes\": 4096,"));
    assert_true(case_has(ran, "sort-pairs", "\"bytes\": 131072,"));
    assert_true(case_has(ran, "top-k", "\"bytes\": 33968,"));
}

FILE_TEST(a_sweep_runs_the_cases_that_are_described) {
    outcome ran = bench("--sweep", "--size=12", "--json", "map:float32x3:5x7:axis0:shifted",
                        "reduce:int8:3x1000x2:axis1:transposed", "scan:int64:2x33:axis1:flipped");
    assert_all_pass(ran, 3);

    assert_true(case_has(ran, "map:float32x3:5x7:axis0:shifted", "\"bytes\": 924,"));
    assert_true(case_has(ran, "reduce:int8:3x1000x2:axis1:transposed", "\"bytes\": 6006,"));
    assert_true(case_has(ran, "scan:int64:2x33:axis1:flipped", "\"bytes\": 1056,"));
}

FILE_TEST(a_seed_decides_the_cases_of_a_sweep) {
    outcome ran = bench("--sweep", "--size=14", "--json", "--seed=7", "--count=6");
    assert_all_pass(ran, 6);

    char name[128];
    assert_int_equal(sscanf(strstr(ran.output, "{\"name\""), "{\"name\": \"%127[^\"]", name), 1);
    assert_contains(bench("--sweep", "--size=14", "--seed", "7", "--count", "6").output, name);
    assert_contains(bench("--sweep", "--size=14", name).output, name);
    assert_null(strstr(bench("--sweep", "--size=14", "--seed=8", "--count=2").output, name));
}

FILE_TEST(a_wrong_sweep_exits_with_2) {
    const char *wrong[] = {
        "sum",
        "scan:int9:4x4:axis0:plain",
        "scan:int8:4x4:axis2:plain",
        "scan:int8:4x0:axis0:plain",
        "scan:int8:4x4x4x4:axis0:plain",
        "scan:int8:4294967296x4294967296:axis0:plain",
        "scan:int8:4x4:axis0",
        "scan:int8:",
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_complains(bench("--sweep", wrong[i]), 2, "is no case of a sweep");

    assert_complains(bench("--sweep", "--count=0"), 2, "--count takes a number from 1");
    assert_complains(bench("--sweep", "--seed"), 2, "--seed takes a number");
    assert_complains(bench("--seed=3"), 2, "need --sweep");
}

FILE_TEST(every_whole_program_is_right_plain_and_recorded) {
    outcome ran = bench("--programs", "--json");
    assert_all_pass(ran, 4);

    assert_true(case_has(ran, "smoothing", "\"launches\": 200,"));
    assert_true(case_has(ran, "smoothing", "\"recorded_launches\": 200,"));
}

FILE_TEST(whole_programs_are_chosen_by_name) {
    outcome ran = bench("--programs", "smoothing");
    assert_contains(ran.output, "x a raw launch");
    assert_null(strstr(ran.output, "heat"));

    assert_complains(bench("--programs", "axpy"), 2, "The programs are: smoothing heat");
    assert_complains(bench("--programs", "--size=12"), 2, "takes neither --sweep nor --size");
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
