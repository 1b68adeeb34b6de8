// What stands for LW_OPTIONS and LW_ARRAYS in the code that is generated from the table. Like C's
// compound literals there, each is used within the expression that makes it.
#ifndef LANEWISE_CPP_LITERALS_HPP
#define LANEWISE_CPP_LITERALS_HPP

#include <lanewise/lanewise.h>

#include <array>

namespace lanewise::detail {

template <class Struct> class literal {
  public:
    literal() {
        fields_.size = sizeof fields_;
    }

    template <class Field, class Value> literal &with(Field Struct::*field, Value value) {
        fields_.*field = static_cast<Field>(value);
        return *this;
    }

    operator const Struct *() const {
        return &fields_;
    }

  private:
    Struct fields_{};
};

template <class... Handles> int32_t count_of(Handles...) {
    return sizeof...(Handles);
}

template <class... Handles> std::array<lw_array *, sizeof...(Handles)> list_of(Handles... handles) {
    return {handles...};
}

} // namespace lanewise::detail

#endif
