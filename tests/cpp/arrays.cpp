// The hand-written part of the C++ layer: values, operators, subscripts, reads and handles.
#include "checks.hpp"

#include <sstream>

using lw::array;
using lw::slice;

// An assignment that would look like a write and be none, or the reverse, does not compile.
static_assert(std::is_assignable_v<array &, array> && !std::is_assignable_v<array, array>);
static_assert(std::is_assignable_v<lw::part, array> && std::is_assignable_v<lw::part, double>);
static_assert(!std::is_assignable_v<lw::part &, array>);
static_assert(!std::is_assignable_v<lw::part &, lw::part>);
static_assert(!std::is_assignable_v<std::invoke_result_t<const array &, int>, array>);

// Nor does an argument in the place of another.
static_assert(!std::is_convertible_v<lw::dtype, array> && !std::is_convertible_v<int, lw::flag>);
static_assert(!std::is_convertible_v<decltype(LW_FLOAT32), array>);
static_assert(!std::is_convertible_v<double, lw::integers> && !std::is_convertible_v<array, bool>);
static_assert(!std::is_convertible_v<bool, lw::real_number>);
static_assert(!std::is_constructible_v<lw::subscript, double>);
static_assert(!std::is_constructible_v<array, lw_array *>);

static_assert(std::is_nothrow_move_constructible_v<array>);

static array table() {
    return lw::asarray({{0, 1, 2}, {3, 4, 5}});
}

static void numbers_are_weak(void **) {
    array x = lw::asarray<float>({1, 2}), bytes = lw::asarray<uint8_t>({1, 200});
    assert_array(0.5 * x + 1ULL, "float32 [1.5, 2.0]");
    assert_array(bytes + 100L, "uint8 [101, 44]");
    assert_array(bytes + true, "uint8 [2, 201]");
    assert_array(bytes * 0.5f, "float64 [0.5, 100.0]");
    assert_true((x * std::complex<double>(0, 1)).dtype() == lw::complex64);
    assert_array(lw::asarray<uint64_t>({0}) + UINT64_MAX, "uint64 [18446744073709551615]");
    assert_throws(bytes + 300, LW_ERROR_OVERFLOW, "300");
}

static void operators_are_numpys(void **) {
    array a = lw::asarray({-7, 2, 6}), b = lw::asarray({2, 2, 1});
#define assert_as_in_formulas(expression)                                                          \
    assert_array(expression, described(lw::formula(#expression, {{"a", a}, {"b", b}})).c_str())
    assert_as_in_formulas(+a + b * -a - ~b);
    assert_as_in_formulas(a / b + a % b);
    assert_as_in_formulas((a & 3) + 10 * (a | b) + 100 * (a ^ b));
    assert_as_in_formulas((a << b) + (a >> b));
    assert_as_in_formulas((a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b));
    assert_as_in_formulas((a == b) + 2 * (a != b));
    assert_array(!(a - 2), "bool [False, True, False]");

    a += 9, a -= b, a *= 3, a %= 10, a <<= 2, a >>= 1, a |= 1, a &= 13, a ^= b;
    assert_array(a, "int32 [3, 15, 4]");
    assert_throws(a /= 2, LW_ERROR_DTYPE, "float64");
}

static void a_copy_shares_elements_and_assignment_writes_none(void **) {
    array a = lw::asarray({1, 2}), same = a, own = lw::copy(a);
    same += 10;
    assert_array(a, "int32 [11, 12]");

    same = own;
    assert_array(same, "int32 [1, 2]");
    assert_array(a, "int32 [11, 12]");

    same.assign(7);
    assert_array(own, "int32 [7, 7]");
}

static void subscripts_read(void **) {
    const array x = table();
    assert_array(x(1), "int32 [3, 4, 5]");
    assert_array(x[-1][size_t{1}], "int32 4");
    assert_array(x(slice(), slice(1, {})), "int32 [[1, 2], [4, 5]]");
    assert_array(x(0, slice({}, {}, -1)), "int32 [2, 1, 0]");
    assert_array(x(0, slice({}, 0, -1)), "int32 [2, 1]");
    assert_array(x(lw::ellipsis, lw::newaxis, 0), "int32 [[0], [3]]");
    assert_array(x(x > 3), "int32 [4, 5]");
    assert_array(x.at({1, lw::asarray({2, 0})}), "int32 [5, 3]");
    assert_array(x.T()(2), "int32 [2, 5]");
    assert_throws(x(2), LW_ERROR_INDEX, "2");
    assert_throws(x(SIZE_MAX), LW_ERROR_OVERFLOW, "18446744073709551615");
}

static void assignment_to_a_subscript_writes(void **) {
    array x = table();
    x(0) = x(1);
    x(slice(), 0) = 9;
    x[1][2] *= 10;
    assert_array(x, "int32 [[9, 4, 5], [9, 4, 50]]");

    x(x == 9) = 0;
    x(1, lw::asarray({2, 0})) += 1;
    x.set({x == 4}, 2);
    assert_array(x, "int32 [[0, 2, 5], [1, 2, 51]]");

    x(slice(), slice(1, {})) = x(slice(), slice({}, -1));
    assert_array(x, "int32 [[0, 0, 2], [1, 1, 2]]");
    assert_throws(x(0) = 0.5, LW_ERROR_DTYPE, "int32");
}

static void a_write_through_a_subscript_is_not_lost_in_a_copy(void **) {
    array x = table();
    const int values[] = {7, 8};
    x(x > 3).assign(9);
    x(0, 0).assign(6);
    x(0, lw::asarray({2, 1})).write(values, 2);
    x(1, 0).write(values, 1);
    assert_array(x, "int32 [[6, 8, 7], [7, 9, 9]]");

    auto chosen = x(x == 9), row = x(0);
    chosen.assign(0);
    row.assign(1);
    assert_array(chosen, "int32 [0, 0]");
    assert_array(x, "int32 [[1, 1, 1], [7, 9, 9]]");
}

static void a_row_is_a_view_and_an_element_is_a_copy(void **) {
    array x = table(), row = x(0);
    auto element = x(0, 0);
    x(0, 0) = x(1, 1);
    x(1, 1) = element;
    row += 10;
    row = x(1);
    assert_array(x, "int32 [[14, 11, 12], [3, 0, 5]]");
}

static void reads_convert_or_refuse(void **) {
    array x = table();
    assert_true(x.T().to_vector<double>() == (std::vector<double>{0, 3, 1, 4, 2, 5}));
    assert_true((x(0) > 0).to_vector<bool>() == (std::vector<bool>{false, true, true}));
    assert_true(x(slice(0, 0)).to_vector<int>().empty());
    assert_true(lw::sum(x).item<std::complex<float>>() == 15.0f);
    const int8_t row[] = {7, 8, 9};
    x(1).write(row, 3);
    assert_array(x(1), "int32 [7, 8, 9]");

    assert_throws((x / 2).to_vector<int>(), LW_ERROR_DTYPE, "float64");
    assert_throws((x * 100).to_vector<int8_t>(), LW_ERROR_OVERFLOW, "int8");
    assert_throws(x.item<int>(), LW_ERROR_ARGUMENT, "6");

    assert_true(bool(lw::any(x > 4)) && !bool(x(0, 0)) && bool(x(0, 1) / 4));
    assert_throws(static_cast<void>(bool(x > 4)), LW_ERROR_SHAPE, "any or all");
}

static void the_hosts_elements_keep_their_type(void **) {
    const int16_t elements[] = {1, 2, 3, 4};
    assert_array(lw::asarray(elements, {2, 2}), "int16 [[1, 2], [3, 4]]");
    assert_array(lw::asarray(std::vector<bool>{true, false}), "bool [True, False]");
    assert_array(lw::asarray(std::vector<long long>{}), "int64 []");
    assert_array(lw::asarray(std::vector<float>{1, 2}, {2, 1}), "float32 [[1.0], [2.0]]");
    assert_throws(lw::asarray(std::vector<float>{1, 2}, {2, 2}), LW_ERROR_SHAPE, "(2, 2)");
    assert_throws(lw::asarray({{1, 2}, {3}}), LW_ERROR_SHAPE, "one row has 2");

    std::ostringstream text;
    text << table()(1) << ' ' << table().dtype() << ' ' << table().shape(-1);
    assert_string_equal(text.str().c_str(), "[3, 4, 5] int32 3");
}

static void a_failure_throws_its_status_and_message(void **) {
    array x = table(), empty;
    assert_throws(x + x.T(), LW_ERROR_SHAPE, "lw_add: shapes (2, 3) and (3, 2)");
    assert_throws(lw::device("nothing"), LW_ERROR_UNAVAILABLE, "nothing");
    assert_throws(lw::load("/no/such.npy"), LW_ERROR_FILE, "such.npy");
    assert_throws(lw::to_string(x(lw::asarray({7}))), LW_ERROR_INDEX, "out of");
    assert_throws(x.shape(2), LW_ERROR_INDEX, "no axis 2");

    // C would keep the earlier failure for these.
    assert_throws(x + empty, LW_ERROR_ARGUMENT, "the array has no value");
    assert_throws(lw::sum(empty), LW_ERROR_ARGUMENT, "the array has no value");
    assert_throws(lw::concat({x, empty}), LW_ERROR_ARGUMENT, "the array has no value");
}

static int64_t live_bytes() {
    lw::device().synchronize();
    return lw::device().counter("live_bytes");
}

static void handles_are_adopted_lent_and_given_back(void **) {
    int64_t before = live_bytes();
    {
        array x = lw::asarray({1, 2}), doubled = array::adopt(lw_add(x.get(), x.get()));
        lw_array *raw = x.release();
        array shared = array::share(raw);
        lw_array_release(raw);

        assert_false(x.has_value());
        assert_array(shared + doubled, "int32 [3, 6]");
        assert_true(live_bytes() > before && shared.device() == lw::device());
        assert_throws(array::adopt(lw_index(shared.get(), 0, 5)), LW_ERROR_INDEX, "lw_index");
    }
    assert_int_equal(live_bytes(), before);
}

static void values_outlive_a_scope_of_c(void **) {
    int64_t before = live_bytes();
    {
        array sum, shared, half;
        lw::linalg::SlogdetResult found;
        lw::function add;
        {
            LW_SCOPE;
            array x = lw::asarray<float>({1, 2});
            lw_array *scopes = lw_add(x.get(), x.get());
            shared = array::share(scopes);
            half = array::share(lw_float(0.5));
            sum = x + array::share(scopes);
            found = lw::linalg::slogdet(lw::eye(2));
            add = lw::function::share(lw_function_find("add"));
            assert_true(lw::device::share(lw_array_device(scopes)) == x.device());
            lw::evaluate({sum, shared});
        }
        assert_array(add(sum, shared) * half, "float32 [2.5, 5.0]");
        assert_array(found.sign, "float64 1.0");
    }
    assert_int_equal(live_bytes(), before);
}

static void a_value_that_ends_in_a_pause_leaves_a_scope_its_count(void **) {
    static int releases;
    {
        LW_SCOPE;
        lw_device *scopes = lw_device_open(nullptr);
        lw_scope_add(lw_keep(scopes), [](void *held) {
            releases++;
            lw_device_release(static_cast<lw_device *>(held));
        });

        lw_scope pause = lw_scope_pause();
        assert_true(lw::device::share(scopes).has_value());
        lw_scope_end(pause);
    }
    assert_int_equal(releases, 1);
}

static void snippets_map_and_combine(void **) {
    lw::function gate("gate", "float gate(float x, float low) { return x > low ? x : 0; }");
    lw::function times("times", "float times(float a, float b) { return a * b; }");
    array x = lw::asarray<float>({2, 3, 4});
    assert_array(gate(x, 2.5), "float32 [0.0, 3.0, 4.0]");
    assert_array(lw::scan({times, 1}, x, 0, true), "float32 [1.0, 2.0, 6.0]");
    assert_throws(lw::function("f", "float f("), LW_ERROR_SYNTAX, "");
}

int test_arrays() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_weak),
        cmocka_unit_test(operators_are_numpys),
        cmocka_unit_test(a_copy_shares_elements_and_assignment_writes_none),
        cmocka_unit_test(subscripts_read),
        cmocka_unit_test(assignment_to_a_subscript_writes),
        cmocka_unit_test(a_write_through_a_subscript_is_not_lost_in_a_copy),
        cmocka_unit_test(a_row_is_a_view_and_an_element_is_a_copy),
        cmocka_unit_test(reads_convert_or_refuse),
        cmocka_unit_test(the_hosts_elements_keep_their_type),
        cmocka_unit_test(a_failure_throws_its_status_and_message),
        cmocka_unit_test(handles_are_adopted_lent_and_given_back),
        cmocka_unit_test(values_outlive_a_scope_of_c),
        cmocka_unit_test(a_value_that_ends_in_a_pause_leaves_a_scope_its_count),
        cmocka_unit_test(snippets_map_and_combine),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
