// Assertions on arrays and exceptions, over cmocka.
#ifndef LANEWISE_TESTS_CPP_CHECKS_HPP
#define LANEWISE_TESTS_CPP_CHECKS_HPP

#include <lanewise/lanewise.hpp>

#include <csetjmp>
#include <cstdarg>
#include <cstring>

extern "C" {
#include <cmocka.h>
}

namespace lw = lanewise;

// The dtype and the elements, as in "int32 [1, 2]".
inline std::string described(const lw::array &x) {
    std::string text = lw::name_of(x.dtype());
    for (char each : ' ' + lw::to_string(x))
        if (each != '\n' && (each != ' ' || !strchr(" [", text.back()))) text += each;
    return text;
}

template <class Call> lw::error failure_of(Call call) {
    try {
        call();
    } catch (const lw::error &failure) {
        return failure;
    }
    return {LW_OK, "nothing was thrown"};
}

#define assert_array(x, text) assert_string_equal(described(x).c_str(), text)

#define assert_throws(code, expected, words)                                                       \
    do {                                                                                           \
        lw::error failure = failure_of([&] { code; });                                             \
        if (!strstr(failure.what(), words)) assert_string_equal(failure.what(), words);            \
        assert_int_equal(failure.status(), expected);                                              \
    } while (0)

// Each is a translation unit of its own, and gives the number of tests that failed.
int test_arrays();
int test_functions();
int test_manual();

#endif
