// The lanewise command, as a shell sees it.
#include "tests/tools/spawn.h"

#include <string.h>

#define lanewise(...) spawn((launcher){"LANEWISE_CLI"}, ARGUMENTS(__VA_ARGS__))

static void write_inputs(void) {
    write_npy("x.npy", 1, "{'descr': '<f4', 'fortran_order': False, 'shape': (3,)}",
              (float[]){0.1F, 2, -3}, 12);
    write_npy("a=b.npy", 1, "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 2)}",
              (int16_t[]){1, 20, -300, 4}, 8);
}

FILE_TEST(help_and_version_go_to_standard_output) {
    assert_prints(lanewise("--version"), "lanewise " LANEWISE_VERSION "\n");
    assert_contains(lanewise("--help").output, "lanewise eval FORMULA");
    assert_contains(lanewise("bench", "--help").output, "usage: lanewise bench");
}

FILE_TEST(a_wrong_command_line_exits_with_2) {
    assert_complains(lanewise(NULL), 2, "a command is missing");
    assert_complains(lanewise("evil"), 2, "no command \"evil\"");
    assert_complains(lanewise("devices", "--jsno"), 2, "--jsno");
    assert_complains(lanewise("eval"), 2, "a formula is missing");
    assert_complains(lanewise("eval", "x", "+", "y"), 2, "in quotes");
    assert_complains(lanewise("eval", "1", "-o"), 2, "-o needs");
    assert_complains(lanewise("eval", "--explian", "1"), 2, "unknown option");
    assert_complains(lanewise("bench", "summ"), 2, "The cases are: axpy sum");
    assert_complains(lanewise("bench", "--size", "1000"), 2, "from 12 to 30");
    assert_complains(lanewise("bench", "--size"), 2, "from 12 to 30");
}

FILE_TEST(devices_marks_the_selected_one) {
    assert_contains(lanewise("devices").output, "* host:0 ");

    outcome ran = lanewise("devices", "--json");
    assert_int_equal(ran.code, 0);
    assert_contains(ran.output, "{\"name\": \"host:0\", \"usable\": true, \"selected\": true");
    assert_contains(ran.output, "{\"name\": \"cuda");
}

FILE_TEST(an_unknown_backend_is_an_error_and_devices_still_lists_the_rest) {
    launcher how = {"LANEWISE_CLI", .environment = "LANEWISE_BACKEND=abacus"};
    assert_complains(spawn(how, ARGUMENTS("eval", "1")), 1, "abacus");

    outcome ran = spawn(how, ARGUMENTS("devices"));
    assert_int_equal(ran.code, 1);
    assert_contains(ran.output, "  host:0 ");
}

FILE_TEST(eval_prints_nested_lists) {
    write_inputs();
    assert_prints(lanewise("eval", "-x", "x=x.npy"), "[-0.1, -2.0,  3.0]\n");
    assert_prints(lanewise("eval", "m", "m=a=b.npy"), "[[   1,   20],\n [-300,    4]]\n");
    assert_prints(lanewise("eval", "x > 0", "x=x.npy"), "[ True,  True, False]\n");
    assert_prints(lanewise("eval", "x[:0]", "x=x.npy"), "[]\nshape (0,), float32\n");
    assert_prints(lanewise("eval", "--", "-o[1]", "o=x.npy"), "-2.0\n");
}

FILE_TEST(eval_needs_no_input_and_picks_one_of_several_results) {
    assert_prints(lanewise("eval", "arange(4)[[3, 0]]"), "[3, 0]\n");
    assert_prints(lanewise("eval", "unique_counts([5, 2, 5]).counts"), "[1, 2]\n");
    assert_complains(lanewise("eval", "unique_counts([5, 2, 5])"), 1, "pick an entry");
}

FILE_TEST(eval_prints_records_as_tuples) {
    write_npy(
        "r.npy", 1,
        "{'descr': [('a', '|b1'), ('b', '|i1', (2,))], 'fortran_order': False, 'shape': (2,)}",
        "\1\2\3\0\5\xff", 6);
    assert_prints(lanewise("eval", "r", "r=r.npy"), "[(True, [2, 3]),\n (False, [5, -1])]\n");
}

FILE_TEST(floats_are_printed_with_the_fewest_digits_that_read_back) {
    static const char *const cases[][2] = {
        {"0.1 + 0.2", "0.30000000000000004\n"},
        {"float32(1 / 3)", "0.33333334\n"},
        {"1e15", "1000000000000000.0\n"},
        {"1e16", "1e+16\n"},
        {"0.0001", "0.0001\n"},
        {"1.5e-5", "1.5e-05\n"},
        {"-0.0", "-0.0\n"},
        {"-inf", "-inf\n"},
        {"-nan", "nan\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_prints(lanewise("eval", cases[i][0]), cases[i][1]);
}

FILE_TEST(a_large_result_is_abridged) {
    assert_prints(lanewise("eval", "cumsum(broadcast_to(1, 2000)).reshape(2, -1)"),
                  "[[   1,    2,    3, ...,  998,  999, 1000],\n"
                  " [1001, 1002, 1003, ..., 1998, 1999, 2000]]\n"
                  "shape (2, 1000), int64\n");
}

FILE_TEST(eval_may_save_over_its_own_input) {
    write_inputs();
    assert_prints(lanewise("eval", "-o", "x.npy", "x[1:] * 2", "x=x.npy"), "");
    assert_prints(lanewise("eval", "x", "x=x.npy"), "[ 4.0, -6.0]\n");
}

FILE_TEST(archives_are_saved_listed_and_loaded) {
    assert_prints(lanewise("eval", "arange(3)", "-o", "one.npz", "--name", "a b", "--compress"),
                  "");
    assert_prints(lanewise("list", "one.npz"), "a b: shape (3,), int64\n");
    assert_prints(lanewise("eval", "x + y", "x=one.npz", "y=one.npz:a b"), "[0, 2, 4]\n");
    assert_complains(lanewise("eval", "x", "x=one.npz:c"), 1, "no array \"c\". It has: a b");
    assert_complains(lanewise("eval", "1", "--compress"), 2, "need -o FILE.npz");

    assert_prints(lanewise("eval", "arange(2)", "-o", "k=1.npz:y"), "");
    assert_prints(lanewise("eval", "y", "./k=1.npz"), "[0, 1]\n");
    assert_prints(lanewise("eval", "x", "x=k=1.npz:y"), "[0, 1]\n");
    assert_complains(lanewise("eval", "1", "-o", "z.npz:y", "--name", "x"), 2, "given twice");
}

FILE_TEST(a_formula_loads_only_the_arrays_of_an_archive_that_it_uses) {
    LW_AUTO(lw_array) *two = lw_int(2), *raw = lw_scalar(LW_BFLOAT16, &(uint16_t){0x3fc0});
    const char *names[] = {"n", "sum", "w"};
    assert_ok(lw_save_archive(3, names, (lw_array *[]){two, raw, raw}, "a.npz", NULL));

    assert_prints(lanewise("eval", "sum(n)", "a.npz"), "2\n");
    assert_prints(lanewise("eval", "n", "n=a.npz"), "2\n");
    assert_complains(lanewise("eval", "w", "a.npz"), 1, "--raw-dtype");
    assert_prints(lanewise("eval", "w", "a.npz", "--raw-dtype", "bfloat16"), "1.5\n");
    assert_contains(lanewise("list", "a.npz").output, "n: shape (), int64\nsum: cannot load");
}

FILE_TEST(a_dash_is_standard_input_or_output) {
    write_inputs();
    launcher filter = {"LANEWISE_CLI", .input = "x.npy", .output = "y.npy"};
    assert_prints(spawn(filter, ARGUMENTS("eval", "x[::-1]", "x=-", "-o", "-")), "");
    assert_prints(lanewise("eval", "y", "y=y.npy"), "[-3.0,  2.0,  0.1]\n");
}

FILE_TEST(explain_prints_the_source_in_place_of_the_result) {
    write_inputs();
    outcome ran = lanewise("eval", "sum(x * x)", "x=x.npy", "--explain");
    assert_int_equal(ran.code, 0);
    assert_contains(ran.output, "multiply");
}

FILE_TEST(bad_input_exits_with_1_and_leaves_the_output_file_alone) {
    write_inputs();
    write_file("out.npy", "old", 3);

    assert_complains(lanewise("eval", "x +", "x=x.npy", "-o", "out.npy"), 1, "lanewise: column 4");
    assert_complains(lanewise("eval", "x", "x=no.npy", "-o", "out.npy"), 1, "\"no.npy\"");
    assert_complains(lanewise("eval", "x + m", "x=x.npy", "m=a=b.npy", "-o", "out.npy"), 1,
                     "(2, 2)");
    assert_complains(lanewise("eval", "1", "-o", "no/out.npy"), 1, "\"no/out.npy\"");
    assert_file_holds("out.npy", "old");
}

FILE_TEST(output_that_cannot_be_written_is_a_failure) {
    launcher full = {"LANEWISE_CLI", .output = "/dev/full"};
    assert_complains(spawn(full, ARGUMENTS("eval", "1")), 1, "No space left");
    assert_complains(spawn(full, ARGUMENTS("eval", "1", "-o", "-")), 1, "No space left");
}

FILE_TEST(bench_checks_every_case) {
    outcome ran = lanewise("bench", "--size", "13", "--json");
    assert_string_equal(ran.errors, "");
    assert_int_equal(ran.code, 0);
    assert_contains(ran.output, "\"items\": 8192");

    int passed = 0;
    for (const char *at = ran.output; (at = strstr(at, "\"passed\": true")); at++) passed++;
    assert_int_equal(passed, 26);
}

FILE_TEST(bench_runs_the_cases_that_are_named) {
    outcome ran = lanewise("bench", "sum-short", "--size=12");
    assert_int_equal(ran.code, 0);
    assert_contains(ran.output, "N = 2^12");
    assert_contains(ran.output, "\nsum-short ");
    assert_null(strstr(ran.output, "axpy"));

    assert_contains(lanewise("bench", "sum-short", "--size=12", "--json").output,
                    "\"bytes\": 20480");
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
