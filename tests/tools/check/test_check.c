// `lanewise check` on the device under test. tests/plugins shows that it can fail.
#include "tests/tools/spawn.h"

#include <string.h>

static outcome run_check(void) {
    return spawn((launcher){"LANEWISE_CLI"}, ARGUMENTS("check"));
}

#ifdef COMPILE_ONLY

// The mock's kernels do nothing, so wrong values are due. An error of the library is not.
FILE_TEST(every_kernel_compiles_and_is_launched) {
    outcome ran = run_check();
    assert_contains(ran.output, " failed, 0 skipped\n");

    for (char *line = strtok(ran.output, "\n"); line; line = strtok(NULL, "\n"))
        if (strstr(line, "FAILED")) assert_contains(line, "FAILED: expected ");
}

#else

FILE_TEST(the_backend_conforms) {
    outcome ran = run_check();
    assert_contains(ran.output, " ok, 0 failed, ");
    assert_null(strstr(ran.output, "no raw kernels"));
    assert_int_equal(ran.code, 0);
}

#endif

FILE_TEST(arguments_and_unknown_backends_are_refused) {
    launcher how = {"LANEWISE_CLI", .environment = "LANEWISE_BACKEND=abacus"};
    assert_complains(spawn(how, ARGUMENTS("check", "all")), 2, "unknown argument \"all\"");
    assert_complains(spawn(how, ARGUMENTS("check")), 1, "abacus");
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
