// The blur example.
#include "tests/tools/spawn.h"

FILE_TEST(points_spread_across_tiles_and_stop_at_the_edge) {
    assert_prints(spawn((launcher){"LANEWISE_BLUR"}, ARGUMENTS(NULL)), "42000000000000000000\n"
                                                                       "21000000000000024200\n"
                                                                       "00000000000000048400\n"
                                                                       "00000000000000024200\n"
                                                                       "00000000000000000000\n");
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
