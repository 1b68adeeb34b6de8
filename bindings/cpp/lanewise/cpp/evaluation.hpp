// Running what is deferred, and formulas.
#ifndef LANEWISE_CPP_EVALUATION_HPP
#define LANEWISE_CPP_EVALUATION_HPP

#include <lanewise/cpp/exchange.hpp>

namespace lanewise {

// As lw_evaluate: it starts the work that `arrays` need, and does not wait.
inline void evaluate(const std::vector<array> &arrays) {
    detail::array_list list(arrays);
    check(lw_evaluate(list.count, list.items));
}

// What `evaluate` would launch, as text.
inline std::string explain(const std::vector<array> &arrays) {
    detail::array_list list(arrays);
    return detail::adopt_text(lw_explain(list.count, list.items));
}

// `formula("a * x + 1", {{"a", 2}, {"x", x}})`, by default on the first variable's device.
inline array formula(const std::string &text,
                     const std::vector<std::pair<std::string, array>> &variables = {},
                     device on = {}) {
    std::vector<const char *> names;
    std::vector<lw_array *> handles;
    for (const auto &[name, value] : variables) {
        names.push_back(name.c_str());
        handles.push_back(value.require());

        // A scalar has no device.
        lw_device *own = on.has_value() ? nullptr : lw_array_device(value.get());
        if (own) on = device::adopt(own);
    }

    auto count = static_cast<int32_t>(names.size());
    return array::adopt(lw_eval(on.get(), text.c_str(), count, names.data(), handles.data()));
}

} // namespace lanewise

#endif
