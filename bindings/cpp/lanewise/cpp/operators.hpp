// The operators of arrays, which are NumPy's: `/` never gives integers, and `%` has the sign of the
// divisor. Either operand may be a number.
#ifndef LANEWISE_CPP_OPERATORS_HPP
#define LANEWISE_CPP_OPERATORS_HPP

#include <lanewise/cpp/function.hpp>

namespace lanewise {

#define LW_UNARY(sign, name)                                                                       \
    inline array operator sign(const array &x) {                                                   \
        return array::adopt(lw_##name(x.require()));                                               \
    }

#define LW_BINARY(sign, name)                                                                      \
    inline array operator sign(const array &a, const array &b) {                                   \
        return array::adopt(lw_##name(a.require(), b.require()));                                  \
    }

// `a += b` writes the elements of `a`, and so keeps its dtype and shape.
#define LW_ARITHMETIC(sign, assigning, name)                                                       \
    LW_BINARY(sign, name)                                                                          \
    inline array &operator assigning(array &a, const array &b) {                                   \
        function combine = function::adopt(lw_function_find(#name));                               \
        check(lw_update(combine.get(), a.require(), b.require()));                                 \
        return a;                                                                                  \
    }                                                                                              \
    inline void operator assigning(part &&a, const array &b) {                                     \
        array result = a sign b;                                                                   \
        std::move(a) = result;                                                                     \
    }

LW_UNARY(+, positive)
LW_UNARY(-, negative)
LW_UNARY(~, bitwise_invert)
LW_UNARY(!, logical_not)

LW_BINARY(==, equal)
LW_BINARY(!=, not_equal)
LW_BINARY(<, less)
LW_BINARY(<=, less_equal)
LW_BINARY(>, greater)
LW_BINARY(>=, greater_equal)

LW_ARITHMETIC(+, +=, add)
LW_ARITHMETIC(-, -=, subtract)
LW_ARITHMETIC(*, *=, multiply)
LW_ARITHMETIC(/, /=, divide)
LW_ARITHMETIC(%, %=, remainder)
LW_ARITHMETIC(&, &=, bitwise_and)
LW_ARITHMETIC(|, |=, bitwise_or)
LW_ARITHMETIC(^, ^=, bitwise_xor)
LW_ARITHMETIC(<<, <<=, bitwise_left_shift)
LW_ARITHMETIC(>>, >>=, bitwise_right_shift)

#undef LW_UNARY
#undef LW_BINARY
#undef LW_ARITHMETIC

} // namespace lanewise

#endif
