#include "core/base/settings.h"
#include "tests/support/harness.h"

#include <stdlib.h>

static uint64_t tile;
static uint64_t tiles;

static lw_status read_from(const char *value) {
    tile = tiles = 7;
    setenv("TEST_SETTINGS", value, 1);
    return settings_read("TEST_SETTINGS", 2, (setting[]){{"tiles", &tiles}, {"tile", &tile}});
}

TEST(only_the_named_values_change) {
    assert_ok(read_from(""));
    assert_true(tile == 7 && tiles == 7);

    assert_ok(read_from("tile=0"));
    assert_true(tile == 0 && tiles == 7);
}

TEST(the_last_of_two_entries_wins_and_empty_ones_are_skipped) {
    assert_ok(read_from(",tile=1,,tiles=18446744073709551615,tile=2,"));
    assert_true(tile == 2 && tiles == UINT64_MAX);
}

TEST(an_unknown_name_is_refused_with_the_known_ones) {
    assert_error(read_from("til=1"), LW_ERROR_ARGUMENT,
                 "TEST_SETTINGS has no setting \"til\". It has: tiles, tile");
}

TEST(anything_but_a_number_is_refused) {
    const char *values[] = {"tile",
                            "tile=",
                            "tile,tiles=1",
                            "tile=-1",
                            "tile=1k",
                            "tile= 1",
                            "tile=18446744073709551616"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_error(read_from(values[i]), LW_ERROR_ARGUMENT, "tile=NUMBER");
    }
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
