// Arrays from the host's memory, from files and from other devices, and arrays as text.
#ifndef LANEWISE_CPP_EXCHANGE_HPP
#define LANEWISE_CPP_EXCHANGE_HPP

#include <lanewise/cpp/functions.hpp>

#include <memory>
#include <ostream>

namespace lanewise {

namespace detail {

inline std::string adopt_text(char *text) {
    std::unique_ptr<char, void (*)(char *)> held(text, lw_string_release);
    if (!text) throw error::last();
    return text;
}

} // namespace detail

// A new array of T's dtype, with a copy of the elements, which are in C order and fill `shape`.
template <class T> array asarray(const T *elements, const integers &shape, const device &to = {}) {
    detail::integer_list extents = detail::as_list(shape);
    return array::adopt(
        lw_from_host(to.get(), lw_dtype(dtype_of<T>()), extents.count, extents.items, elements));
}

// The same, with one axis.
template <class T> array asarray(const std::vector<T> &elements, const device &to = {}) {
    if constexpr (std::is_same_v<T, bool>) {
        std::vector<uint8_t> bytes(elements.begin(), elements.end());
        auto count = static_cast<int64_t>(bytes.size());
        return array::adopt(lw_from_host(to.get(), LW_BOOL, 1, &count, bytes.data()));
    } else {
        return asarray(elements.data(), elements.size(), to);
    }
}

// The same under a shape, which the elements must fill.
template <class T>
array asarray(const std::vector<T> &elements, const integers &shape, const device &to = {}) {
    return reshape(asarray(elements, to), shape);
}

// `asarray({1, 2, 3})` has int32, and `asarray<float>({1, 2, 3})` float32.
template <class T> array asarray(std::initializer_list<T> elements, const device &to = {}) {
    return asarray(elements.begin(), elements.size(), to);
}

template <class T>
array asarray(std::initializer_list<std::initializer_list<T>> rows, const device &to = {}) {
    std::vector<T> elements;
    size_t width = rows.size() ? rows.begin()->size() : 0;
    for (std::initializer_list<T> row : rows) {
        if (row.size() != width) {
            throw error(LW_ERROR_SHAPE, "asarray: one row has " + std::to_string(width) +
                                            " elements, and another " + std::to_string(row.size()));
        }
        elements.insert(elements.end(), row);
    }
    return asarray(elements, {rows.size(), width}, to);
}

inline array to_device(const array &x, const device &to) {
    return array::adopt(lw_to_device(x.require(), to.get()));
}

// Of .npy files.
inline array load(const std::string &path, const device &to = {}) {
    return array::adopt(lw_load(to.get(), path.c_str()));
}

inline void save(const std::string &path, const array &x) {
    check(lw_save(x.require(), path.c_str()));
}

// The elements as nested lists, for people. It waits.
inline std::string to_string(const array &x) {
    return detail::adopt_text(lw_array_text(x.require(), nullptr));
}

inline std::ostream &operator<<(std::ostream &stream, const array &x) {
    return stream << to_string(x);
}

inline std::ostream &operator<<(std::ostream &stream, dtype type) {
    return stream << name_of(type);
}

} // namespace lanewise

#endif
