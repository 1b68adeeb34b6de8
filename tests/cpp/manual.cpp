// The code that docs/cpp.md quotes, and what that page says of it.
#include "checks.hpp"

using lw::array;

static void a_first_program(void **) {
    lw::array x = lw::linspace(0, 1, 5, lw::float32);
    lw::array y = cumsum(where(x * x > 0.25, x * x, 0)); // nothing runs yet
    std::vector<double> totals = y.to_vector<double>();  // one kernel

    assert_true(totals == (std::vector<double>{0, 0, 0, 0.5625, 1.5625}));
}

static void names_and_elements(void **) {
    array a = lw::asarray({1, 2, 3});
    array b = a;       // the same elements
    array c = copy(a); // elements of its own
    b += 1;            // writes: a is now [2, 3, 4]
    b = c;             // writes nothing: b now names c's elements
    b.assign(0);       // writes: c is now [0, 0, 0]

    assert_array(a, "int32 [2, 3, 4]");
    assert_array(c, "int32 [0, 0, 0]");
}

static void your_own_functions(void **) {
    array x = lw::asarray<float>({-3, 4});

    lw::function gate("gate", "float gate(float x) { return x > 0 ? x : 0; }");
    lw::function join("join", "float join(float a, float b) { return lw_hypot(a, b); }");
    array length = reduce(lw::operation(join, 0), gate(x) + 3);
    array same = lw::formula("linalg.norm(maximum(x, 0) + 3)", {{"x", x}});

    assert_true(bool(isclose(length, same)));
}

static void calls_of_c(void **) {
    array x = lw::asarray({1, 2});

    array frozen = array::adopt(lw_read_only(x.get())); // throws if the call fails
    lw::check(lw_array_check(frozen.get()));

    assert_throws(frozen += 1, LW_ERROR_ARGUMENT, "read-only");
}

int test_manual() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_first_program),
        cmocka_unit_test(names_and_elements),
        cmocka_unit_test(your_own_functions),
        cmocka_unit_test(calls_of_c),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
