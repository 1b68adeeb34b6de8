// What LANEWISE_TRACE writes, and what `lanewise trace` makes of it.
#include "tests/tools/spawn.h"

#include <stdlib.h>
#include <string.h>

#define lanewise(...) spawn((launcher){"LANEWISE_CLI"}, ARGUMENTS(__VA_ARGS__))
#define traced(setting, ...)                                                                       \
    spawn((launcher){"LANEWISE_CLI", .environment = "LANEWISE_TRACE=" setting},                    \
          ARGUMENTS(__VA_ARGS__))

#define START "[\n{\"ph\":\"M\"}"
#define EVENT(kind, duration, program, bytes, name)                                                \
    ",\n{\"ph\":\"X\",\"pid\":2,\"tid\":1,\"ts\":0.000,\"dur\":" #duration ",\"cat\":\"" kind      \
    "\",\"args\":{\"program\":" #program ",\"bytes\":" #bytes "},\"name\":\"" name "\"}"

static void write_trace(const char *contents) {
    write_file("run.json", contents, strlen(contents));
}

FILE_TEST(a_run_leaves_its_kernels_copies_and_builds) {
    write_npy("x.npy", 1, "{'descr': '<i4', 'fortran_order': False, 'shape': (3,)}",
              (int32_t[]){3, 1, 2}, 12);
    setenv("LANEWISE_COMPILE", "always", 1);
    assert_prints(traced("run.json", "eval", "sort(x) * 2", "x=x.npy"), "[2, 4, 6]\n");
    unsetenv("LANEWISE_COMPILE");

    char *contents = read_file("run.json", NULL);
    assert_contains(contents, "host:0 stream");
    assert_contains(contents, "\"cat\":\"build\",\"args\":{\"program\":1,");
    assert_contains(contents, "\"cat\":\"kernel\",\"args\":{\"program\":1,");
    assert_contains(contents, "\"bytes\":12},\"name\":\"to the host\"");
    assert_contains(contents, "}\n]\n");
    free(contents);

    assert_contains(lanewise("trace", "run.json").output, "kernel       sort\n");
    assert_contains(lanewise("trace", "run.json").output, "kernel       multiply\n");
}

FILE_TEST(each_process_can_have_a_file_of_its_own) {
    int entries = count_entries(".");
    for (int i = 0; i < 2; i++)
        assert_int_equal(traced("run-%p.json", "eval", "arange(3)").code, 0);
    assert_true(count_entries(".") >= entries + 2);
}

FILE_TEST(a_file_that_cannot_be_written_is_an_error) {
    assert_complains(traced("no/folder.json", "eval", "1"), 1,
                     "LANEWISE_TRACE: cannot write no/folder.json: No such file");
}

FILE_TEST(the_table_sums_equal_work_and_puts_the_slowest_first) {
    // clang-format off
    write_trace(START
                EVENT("build", 90000.000, 1, 0, "compile")
                EVENT("copy", 100.000, 0, 0, "fill")
                EVENT("kernel", 400.000, 1, 3000000, "add \\\"x\\\"")
                EVENT("kernel", 900.000, 2, 0, "sum")
                EVENT("kernel", 600.000, 1, 3000000, "add \\\"x\\\"")
                ",\n{\"ph\":\"X\",\"pid\":2,\"tid\":1,\"ts\":0.000,\"dur\":5");
    // clang-format on

    assert_prints(
        lanewise("trace", "--rows", "2", "run.json"),
        "        ms         %     calls   us each      GB/s  build ms  kind         operations\n"
        "     1.000      50.0         2     500.0       6.0      90.0  kernel       add \"x\"\n"
        "     0.900      45.0         1     900.0         -         -  kernel       sum\n"
        "and 1 more\n\n"
        "On devices: 2.000 ms, calls: 4. Building: 90.0 ms, programs: 1.\n");
}

FILE_TEST(anything_but_a_trace_is_refused) {
    write_trace("{\"traceEvents\": []}");
    assert_complains(lanewise("trace", "run.json"), 1,
                     "not a file that LANEWISE_TRACE has written");
    assert_complains(lanewise("trace", "none.json"), 1, "cannot read none.json");
    assert_complains(lanewise("trace", "."), 1, "Is a directory");
    assert_complains(lanewise("trace"), 2, "a file is missing");
    assert_complains(lanewise("trace", "run.json", "--rows"), 2, "--rows needs a number");
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
