// Arrays, and the parts of them that subscripts name.
#ifndef LANEWISE_CPP_ARRAY_HPP
#define LANEWISE_CPP_ARRAY_HPP

#include <lanewise/cpp/device.hpp>
#include <lanewise/cpp/integers.hpp>

#include <optional>

namespace lanewise {

class part;
class subscript;

// A name for elements, as a variable is in Python. A copy shares the elements, and `a = b` makes
// `a` name those of `b` and writes nothing. `copy(a)` has elements of its own.
class array : public detail::handle<array, lw_array, lw_array_retain, lw_array_release> {
  public:
    static constexpr const char *noun = "array";

    array() = default;
    array(const array &) = default;
    array(array &&) = default;

    // Not for a temporary, where it would look like a write and be none.
    array &operator=(const array &) & = default;
    array &operator=(array &&) & = default;

    // A weak scalar: with a float32 array, 0.5 counts as a float32.
    template <class T, std::enable_if_t<detail::is_number<T>, int> = 0>
    array(T number) : array(adopt(weak(number))) {
    }

    lanewise::dtype dtype() const {
        return lanewise::dtype(lw_array_dtype(require()));
    }

    int32_t ndim() const {
        return lw_array_ndim(require());
    }

    int64_t size() const {
        return lw_array_size(require());
    }

    std::vector<int64_t> shape() const {
        const int64_t *extents = lw_array_shape(require());
        return {extents, extents + ndim()};
    }

    // A negative axis counts from the last.
    int64_t shape(integer axis) const {
        int64_t count = ndim(), place = axis.number + (axis.number < 0 ? count : 0);
        if (place >= 0 && place < count) return lw_array_shape(get())[place];
        throw error(LW_ERROR_INDEX, "shape: a " + std::to_string(count) + "-d array has no axis " +
                                        std::to_string(axis.number));
    }

    lanewise::device device() const {
        return lanewise::device::adopt(lw_array_device(require()));
    }

    // The view with the axes in reverse order.
    array T() const {
        return adopt(lw_permute_dims(require(), LW_ALL_AXES, nullptr));
    }

    // The view of one field of structs.
    array field(const std::string &name) const {
        return adopt(lw_array_field(require(), name.c_str()));
    }

    // NumPy's `x[a, b]` is `x(a, b)`. What a const array gives cannot be assigned to.
    template <class... Subscripts> part operator()(const Subscripts &...subscripts);
    template <class... Subscripts> array operator()(const Subscripts &...subscripts) const;
    part operator[](const subscript &only);
    array operator[](const subscript &only) const;

    // The same for any number of subscripts. Unlike `x(mask) = 0`, `x.set({mask}, 0)` need not wait
    // to count what the mask chooses.
    array at(const std::vector<subscript> &subscripts) const;
    void set(const std::vector<subscript> &subscripts, const array &values);

    // NumPy's `x[...] = values`.
    void assign(const array &values) {
        check(lw_assign(require(), values.require()));
    }

    // These read the elements in C order, and wait. They convert as lw_array_read_as does, and so
    // throw where an element would be lost. There must be just `count` elements, or for `item` one.
    template <class Element> void read(Element *destination, integer count) const {
        check(
            lw_array_read_as(require(), lw_dtype(dtype_of<Element>()), destination, count.number));
    }

    template <class Element> Element item() const {
        Element element{};
        read(&element, 1);
        return element;
    }

    template <class Element> std::vector<Element> to_vector() const {
        // A vector of bools has no array of them inside.
        using stored = std::conditional_t<std::is_same_v<Element, bool>, uint8_t, Element>;
        std::vector<stored> elements(static_cast<size_t>(size()));
        check(lw_array_read_as(get(), lw_dtype(dtype_of<Element>()), elements.data(), size()));
        if constexpr (std::is_same_v<Element, bool>)
            return {elements.begin(), elements.end()};
        else
            return elements;
    }

    // Replaces the elements, as lw_array_write_as does.
    template <class Element> void write(const Element *source, integer count) {
        check(lw_array_write_as(require(), lw_dtype(dtype_of<Element>()), source, count.number));
    }

    // Whether the only element is not zero, for `if (any(x < 0))`.
    explicit operator bool() const {
        if (size() == 1) return adopt(lw_astype(get(), LW_BOOL)).item<bool>();
        throw error(LW_ERROR_SHAPE, "an array of " + std::to_string(size()) +
                                        " elements is neither true nor false: use any or all");
    }

  private:
    template <class Number> static lw_array *weak(Number number) {
        if constexpr (std::is_same_v<Number, bool>)
            return lw_bool(number);
        else if constexpr (detail::is_complex<Number>)
            return lw_complex(number.real(), number.imag());
        else if constexpr (std::is_floating_point_v<Number>)
            return lw_float(static_cast<double>(number));
        else if constexpr (std::is_signed_v<Number>)
            return lw_int(number);
        else
            return lw_uint(number);
    }
};

// What can stand between the commas of `x(...)`: an integer, an array of indices, a mask, a slice,
// `newaxis` or `ellipsis`.
class subscript {
  public:
    template <class T, detail::if_integer<T> = 0>
    subscript(T index) : raw_{LW_SUBSCRIPT_INTEGER, integer(index).number, 0, 0, 0, nullptr} {
    }

    template <class T, std::enable_if_t<std::is_base_of_v<array, T>, int> = 0>
    subscript(const T &indices)
        : raw_{LW_SUBSCRIPT_ARRAY, 0, 0, 0, 0, indices.require()}, held_(indices) {
    }

    subscript(const lw_subscript &raw)
        : raw_(raw), held_(raw.array ? array::share(raw.array) : array()) {
    }

    const lw_subscript &get() const noexcept {
        return raw_;
    }

  private:
    lw_subscript raw_;
    array held_;
};

inline constexpr lw_subscript newaxis{LW_SUBSCRIPT_NEW_AXIS, 0, 0, 0, 0, nullptr};
inline constexpr lw_subscript ellipsis{LW_SUBSCRIPT_ELLIPSIS, 0, 0, 0, 0, nullptr};

// Python's `:`.
inline subscript slice() {
    return lw_subscript{LW_SUBSCRIPT_ALL, 0, 0, 0, 0, nullptr};
}

// Python's `start:stop:step`, with `{}` for a bound that is left out.
inline subscript slice(std::optional<integer> start, std::optional<integer> stop,
                       integer step = 1) {
    int64_t first = start ? start->number : step.number < 0 ? INT64_MAX : INT64_MIN;
    int64_t end = stop ? stop->number : step.number < 0 ? INT64_MIN : INT64_MAX;
    return lw_subscript{LW_SUBSCRIPT_SLICE, 0, first, end, step.number, nullptr};
}

// What `x(...)` gives: an array that also knows where in x it lies, so that `x(...) = y` writes.
class part : public array {
  public:
    part(const array &whole, std::vector<subscript> subscripts)
        : array(whole.at(subscripts)), whole_(whole), subscripts_(std::move(subscripts)) {
    }

    part(const part &) = default;
    part(part &&) = default;

    void operator=(const array &values) && {
        // A copy of the old elements would have to be computed before they are overwritten.
        static_cast<array &>(*this) = array();
        whole_.set(subscripts_, values);
    }

    void operator=(const part &values) && {
        std::move(*this) = static_cast<const array &>(values);
    }

    // After `auto row = x(0)`, `row = y` could be meant to write or not to. To write, call
    // `row.assign(y)`. Otherwise declare `array row = x(0)`.
    void operator=(const array &) & = delete;

    // `x(...).assign(y)` and `x(...).write(...)` write x too, even where `x(...)` is a copy. A part
    // in a variable is written as any array is.
    void assign(const array &values) && {
        std::move(*this) = values;
    }

    void assign(const array &values) & {
        array::assign(values);
    }

    template <class Element> void write(const Element *source, integer count) && {
        array values = adopt(lw_copy(require()));
        values.write(source, count);
        std::move(*this) = values;
    }

    template <class Element> void write(const Element *source, integer count) & {
        array::write(source, count);
    }

  private:
    array whole_;
    std::vector<subscript> subscripts_;
};

namespace detail {

// The handles or structs of C that `items` have, as a count and a list.
template <class Raw> struct raw_list {
    std::vector<Raw> raws;
    int32_t count;
    Raw *items;

    template <class Item> explicit raw_list(const std::vector<Item> &given) {
        for (const Item &each : given) {
            if constexpr (std::is_pointer_v<Raw>)
                raws.push_back(each.require());
            else
                raws.push_back(each.get());
        }
        count = static_cast<int32_t>(raws.size());
        items = raws.data();
    }

    raw_list(const raw_list &) = delete;
};

using array_list = raw_list<lw_array *>;

} // namespace detail

inline array array::at(const std::vector<subscript> &subscripts) const {
    detail::raw_list<lw_subscript> list(subscripts);
    std::vector<int64_t> indices;
    for (const lw_subscript &each : list.raws)
        if (each.kind == LW_SUBSCRIPT_INTEGER) indices.push_back(each.index);

    // As in NumPy, one element is a copy, and so two can be swapped by way of a variable.
    if (list.count > 0 && list.count == ndim() && indices.size() == subscripts.size())
        return adopt(lw_get_element(get(), list.count, indices.data()));
    return adopt(lw_get(require(), list.count, list.items));
}

inline void array::set(const std::vector<subscript> &subscripts, const array &values) {
    detail::raw_list<lw_subscript> list(subscripts);
    check(lw_set(require(), list.count, list.items, values.require(), nullptr));
}

template <class... Subscripts> part array::operator()(const Subscripts &...subscripts) {
    return {*this, std::vector<subscript>{subscript(subscripts)...}};
}

template <class... Subscripts> array array::operator()(const Subscripts &...subscripts) const {
    return at({subscript(subscripts)...});
}

inline part array::operator[](const subscript &only) {
    return (*this)(only);
}

inline array array::operator[](const subscript &only) const {
    return (*this)(only);
}

} // namespace lanewise

#endif
