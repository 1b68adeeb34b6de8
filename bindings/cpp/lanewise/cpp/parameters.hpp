// The parameters that take several forms of argument, beside those of integers.hpp.
#ifndef LANEWISE_CPP_PARAMETERS_HPP
#define LANEWISE_CPP_PARAMETERS_HPP

#include <lanewise/cpp/array.hpp>

namespace lanewise {

// `true` or `false`, and no number, so that `sum(x, 0, 1)` does not compile.
struct flag {
    bool is_set;

    template <class T, std::enable_if_t<std::is_same_v<T, bool>, int> = 0>
    flag(T given) : is_set(given) {
    }
};

// Any real number but a bool, which would have been meant for a flag.
struct real_number {
    double number;

    template <class T,
              std::enable_if_t<std::is_arithmetic_v<T> && !std::is_same_v<T, bool>, int> = 0>
    real_number(T given) : number(static_cast<double>(given)) {
    }
};

// Of a norm: a number, "fro" or "nuc".
struct order {
    std::optional<double> number;
    std::optional<std::string> word;

    order() = default;

    template <class T, std::enable_if_t<std::is_convertible_v<T, real_number>, int> = 0>
    order(T given) : number(real_number(given).number) {
    }

    order(const char *given) : word(given) {
    }
};

// Of a histogram: a count or an array of edges, or a list with one of those for each axis.
struct bins {
    std::vector<array> entries;

    template <class T, std::enable_if_t<std::is_convertible_v<T, array>, int> = 0>
    bins(const T &given) : entries(1, array(given)) {
    }

    bins(std::initializer_list<array> given) : entries(given) {
    }

    bins(std::vector<array> given) : entries(std::move(given)) {
    }
};

} // namespace lanewise

#endif
