// Your own functions of elements, and the operators that reduces, scans and scatters combine with.
#ifndef LANEWISE_CPP_FUNCTION_HPP
#define LANEWISE_CPP_FUNCTION_HPP

#include <lanewise/cpp/array.hpp>

namespace lanewise {

class function
    : public detail::handle<function, lw_function, lw_function_retain, lw_function_release> {
  public:
    static constexpr const char *noun = "function";

    function() = default;

    // The function `name` of a snippet, which may use `structs`.
    function(const std::string &name, const std::string &source,
             const std::vector<dtype> &structs = {}) {
        std::vector<lw_dtype> numbers;
        numbers.reserve(structs.size());
        for (dtype each : structs) numbers.push_back(lw_dtype(each));

        auto count = static_cast<int32_t>(numbers.size());
        *this = adopt(lw_function_create(name.c_str(), source.c_str(), count, numbers.data()));
    }

    // Applies it element by element, as lw_map does.
    template <class... Arguments> array operator()(const Arguments &...arguments) const {
        std::vector<array> arrays{array(arguments)...};
        detail::array_list list(arrays);
        return array::adopt(lw_map(require(), list.count, list.items));
    }
};

// C's lw_operator, or the name of a predefined one: "sum", "prod", "min" or "max".
class operation
    : public detail::handle<operation, lw_operator, lw_operator_retain, lw_operator_release> {
  public:
    static constexpr const char *noun = "operation";

    operation() = default;

    operation(const char *name) : name_(name) {
    }

    // As lw_operator_create. `identity` is converted to the function's dtype if it is a number.
    template <class T> operation(const function &combine, const T &identity, uint32_t flags = 0) {
        lw_dtype type = lw_function_dtype(combine.require());
        if constexpr (detail::is_number<T>) {
            std::complex<double> room;
            check(lw_array_read_as(array(identity).get(), type, &room, 1));
            *this = adopt(lw_operator_create(combine.get(), &room, flags));
        } else {
            static_assert(std::is_class_v<T> && std::is_trivially_copyable_v<T>,
                          "an identity is a number or a plain struct");
            if (lw_dtype_kind(type) != LW_KIND_STRUCT || lw_dtype_size(type) != sizeof identity)
                throw error(LW_ERROR_DTYPE,
                            "operation: the identity is not of the function's type");
            *this = adopt(lw_operator_create(combine.get(), &identity, flags));
        }
    }

    // The predefined operator for `type` if this is a name, and else this.
    operation for_dtype(lw_dtype type) const {
        return name_.empty() ? *this : adopt(lw_operator_find(name_.c_str(), type));
    }

  private:
    std::string name_;
};

} // namespace lanewise

#endif
