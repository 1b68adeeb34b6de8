// The parameters for extents, axes and indices. They take any integer type, but no float, bool or
// dtype, so an argument in the wrong place does not compile.
#ifndef LANEWISE_CPP_INTEGERS_HPP
#define LANEWISE_CPP_INTEGERS_HPP

#include <lanewise/cpp/dtype.hpp>

#include <initializer_list>
#include <vector>

namespace lanewise {

namespace detail {

template <class T>
using if_integer =
    std::enable_if_t<std::is_integral_v<T> && is_number<T> && !std::is_same_v<T, bool>, int>;

} // namespace detail

struct integer {
    int64_t number;

    template <class T, detail::if_integer<T> = 0>
    integer(T given) : number(static_cast<int64_t>(given)) {
        if (std::is_unsigned_v<T> && number < 0)
            throw error(LW_ERROR_OVERFLOW, std::to_string(given) + " does not fit int64");
    }
};

// `3`, `{3, 4}` or a vector. `{}` is Python's None or, for a shape, its `()`.
struct integers {
    std::vector<int64_t> numbers;
    enum { none, single, list } form = none;

    integers() = default;

    template <class T, detail::if_integer<T> = 0>
    integers(T given) : numbers{integer(given).number}, form(single) {
    }

    integers(std::initializer_list<integer> given) : form(list) {
        for (integer each : given) numbers.push_back(each.number);
    }

    template <class T, detail::if_integer<T> = 0>
    integers(const std::vector<T> &given) : form(list) {
        for (integer each : given) numbers.push_back(each.number);
    }
};

// `1`, `{1, 2}` or `{{1, 2}, {3, 4}}`.
struct pairs {
    std::vector<integers> entries;
    bool is_single = false;

    pairs() = default;

    template <class T, detail::if_integer<T> = 0>
    pairs(T given) : entries(1, integers(given)), is_single(true) {
    }

    pairs(std::initializer_list<integers> given) : entries(given) {
    }

    pairs(std::vector<integers> given) : entries(std::move(given)) {
    }
};

} // namespace lanewise

#endif
