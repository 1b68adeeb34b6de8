// The types of elements, and the C++ numbers that have them.
#ifndef LANEWISE_CPP_DTYPE_HPP
#define LANEWISE_CPP_DTYPE_HPP

#include <lanewise/cpp/error.hpp>

#include <complex>
#include <type_traits>

namespace lanewise {

// Unlike C's, it is never taken for a number. `dtype(LW_FLOAT32)` and `lw_dtype(float32)` convert
// between the two, also for structs. `dtype{}` is LW_INFER.
enum class dtype : lw_dtype {};

inline constexpr dtype bool_{LW_BOOL};
inline constexpr dtype int8{LW_INT8}, int16{LW_INT16}, int32{LW_INT32}, int64{LW_INT64};
inline constexpr dtype uint8{LW_UINT8}, uint16{LW_UINT16}, uint32{LW_UINT32}, uint64{LW_UINT64};
inline constexpr dtype float16{LW_FLOAT16}, bfloat16{LW_BFLOAT16};
inline constexpr dtype float32{LW_FLOAT32}, float64{LW_FLOAT64};
inline constexpr dtype complex64{LW_COMPLEX64}, complex128{LW_COMPLEX128};

namespace detail {

template <class T>
inline constexpr bool is_complex =
    std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;

// GNU's 128-bit integers count as integral, and have no dtype.
template <class T>
inline constexpr bool is_number = is_complex<T> || std::is_floating_point_v<T> ||
                                  (std::is_integral_v<T> && sizeof(T) <= sizeof(int64_t));

inline dtype checked_dtype(lw_dtype number) {
    if (number == LW_DTYPE_FAILED) throw error::last();
    return dtype(number);
}

} // namespace detail

template <class T> constexpr dtype dtype_of() {
    static_assert(detail::is_number<T> && !std::is_same_v<T, long double>,
                  "elements are bool, integers, float, double, or std::complex of those two");

    constexpr size_t size = sizeof(T);
    if constexpr (std::is_same_v<T, bool>) return bool_;
    if constexpr (detail::is_complex<T>) return size == 8 ? complex64 : complex128;
    if constexpr (std::is_floating_point_v<T>) return size == 4 ? float32 : float64;
    if constexpr (std::is_signed_v<T>)
        return size == 1 ? int8 : size == 2 ? int16 : size == 4 ? int32 : int64;
    return size == 1 ? uint8 : size == 2 ? uint16 : size == 4 ? uint32 : uint64;
}

inline std::string name_of(dtype type) {
    const char *name = lw_dtype_name(lw_dtype(type));
    if (!name) throw error::last();
    return name;
}

} // namespace lanewise

#endif
