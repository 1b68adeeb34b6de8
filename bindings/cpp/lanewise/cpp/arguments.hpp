// How the generated functions get their arguments into the variables that the table's rows use,
// and their results out. api/cpp_kinds.py says which of these serves each kind.
#ifndef LANEWISE_CPP_ARGUMENTS_HPP
#define LANEWISE_CPP_ARGUMENTS_HPP

#include <lanewise/cpp/calls.hpp>
#include <lanewise/cpp/parameters.hpp>

namespace lanewise::detail {

// Numbers and words

inline int64_t as_count(std::optional<integer> given) {
    if (!given) return LW_FIT;
    if (given->number >= 0) return given->number;
    throw error(LW_ERROR_ARGUMENT, "a count cannot be " + std::to_string(given->number));
}

inline integer_list as_list(const integers &given, int32_t count_of_none = 0) {
    if (given.numbers.size() > LW_MAX_DIMS) {
        throw error(LW_ERROR_ARGUMENT, "an array has at most " + std::to_string(LW_MAX_DIMS) +
                                           " axes, not " + std::to_string(given.numbers.size()));
    }

    integer_list list{given.form == integers::none ? count_of_none : 0, {}};
    for (int64_t each : given.numbers) list.items[list.count++] = each;
    return list;
}

inline integer_list common_shape(const std::vector<integers> &shapes) {
    integer_list common{};
    for (const integers &each : shapes) {
        integer_list shape = as_list(each);
        check(broadcast_with(&common, &shape));
    }
    return common;
}

// Plain numbers make one pair together, and each list makes one.
inline pair_list as_pairs(const pairs &given) {
    std::vector<int64_t> plain;
    for (const integers &each : given.entries)
        if (each.form == integers::single) plain.push_back(each.numbers[0]);

    bool is_one = !plain.empty() && plain.size() == given.entries.size();
    pair_list list{};
    for (const integers &each : is_one ? std::vector<integers>(1, plain) : given.entries) {
        integer_list numbers = as_list(each);
        check(add_pair(&list, &numbers));
    }
    return list;
}

inline int32_t as_choice(const std::string &given, std::initializer_list<const char *> words) {
    int32_t place = 0;
    check(choose(given.c_str(), words.begin(), &place));
    return place;
}

inline norm_order as_order(const order &given) {
    return {given.word ? given.word->c_str() : nullptr, given.number.has_value(),
            given.number.value_or(0)};
}

inline lw_dtype dtype_or_usual(lw_device *where, lw_dtype given, lw_dtype usual) {
    if (given != LW_INFER) return given;

    int64_t has_float64 = 0;
    check(lw_device_property(where, "float64", &has_float64));
    if (!has_float64 && usual == LW_FLOAT64) return LW_FLOAT32;
    if (!has_float64 && usual == LW_COMPLEX128) return LW_COMPLEX64;
    return usual;
}

// Axes

inline int32_t as_axis(std::optional<integer> given) {
    if (!given) return LW_FLATTENED;
    if (given->number > INT32_MIN && given->number <= INT32_MAX)
        return static_cast<int32_t>(given->number);
    throw error(LW_ERROR_INDEX, "no array has an axis " + std::to_string(given->number));
}

inline axis_list as_axes(const integers &given) {
    integer_list numbers = as_list(given, LW_ALL_AXES);
    axis_list axes{numbers.count, {}};
    for (int32_t i = 0; i < axes.count; i++) axes.items[i] = as_axis(numbers.items[i]);
    return axes;
}

inline summed_axes as_summed_axes(const pairs &given) {
    if (given.is_single) return {false, {as_axis(given.entries[0].numbers[0]), {}}, {}};
    if (given.entries.size() == 2 &&
        given.entries[0].numbers.size() == given.entries[1].numbers.size())
        return {true, as_axes(given.entries[0].numbers), as_axes(given.entries[1].numbers)};
    throw error(LW_ERROR_ARGUMENT, "give a count of axes, or two lists of equally many");
}

inline void settle_axis(const lw_array *x, int32_t &axis) {
    if (axis != LW_FLATTENED) return;

    axis = 0;
    if (lw_array_ndim(x) == 1) return;
    throw error(LW_ERROR_ARGUMENT,
                "a " + std::to_string(lw_array_ndim(x)) + "-d array needs an axis");
}

// The result holds what `x` then points at.
inline array flatten_without_axis(lw_array *&x, int32_t &axis) {
    if (axis != LW_FLATTENED) return {};

    array flat = array::adopt(lw_ravel(x));
    x = flat.get();
    axis = 0;
    return flat;
}

inline void check_segments(lw_array *flags, lw_array *keys, lw_array *offsets) {
    if (!!flags + !!keys + !!offsets > 1)
        throw error(LW_ERROR_ARGUMENT, "give only one of flags, keys and offsets");
}

// The bins along each axis of a histogram, which borrow their edges.
class held_grid {
  public:
    lw_axis_bins axes[LW_MAX_DIMS] = {};

    held_grid(const bins &given, int32_t ndim, const std::vector<std::vector<double>> &ranges) {
        auto count = static_cast<size_t>(ndim);
        if ((given.entries.size() != 1 && given.entries.size() != count) ||
            (!ranges.empty() && ranges.size() != count)) {
            throw error(LW_ERROR_ARGUMENT, "a list of bins or of ranges needs " +
                                               std::to_string(ndim) + ", one for each axis");
        }

        for (size_t i = 0; i < count && i < LW_MAX_DIMS; i++) {
            const array &own = given.entries[given.entries.size() == 1 ? 0 : i];
            if (own.ndim() == 0)
                axes[i].count = as_count(own.item<int64_t>());
            else
                axes[i].edges = own.get();
            if (!ranges.empty() && !ranges[i].empty()) set_range(axes[i], ranges[i]);
        }
    }

  private:
    std::vector<array> ends_;

    void set_range(lw_axis_bins &axis, const std::vector<double> &range) {
        if (range.size() != 2) throw error(LW_ERROR_ARGUMENT, "a range is {low, high}");
        if (axis.edges)
            throw error(LW_ERROR_ARGUMENT, "a histogram takes edges or a range, not both");

        axis.low = ends_.emplace_back(range[0]).get();
        axis.high = ends_.emplace_back(range[1]).get();
    }
};

// Results

// Room for the handles that a call gives through pointers.
class result_list {
    std::vector<lw_array *> raws_;

  public:
    lw_array **items;
    std::vector<array> arrays;

    explicit result_list(int32_t count)
        : raws_(static_cast<size_t>(count) + 1), items(raws_.data()),
          arrays(static_cast<size_t>(count)) {
    }

    result_list(const result_list &) = delete;

    ~result_list() {
        for (lw_array *each : raws_) lw_array_release(each);
    }

    // Moves the handles into `arrays`, or throws the call's failure.
    void finish(lw_status status) {
        check(status);
        for (size_t i = 0; i < arrays.size(); i++)
            arrays[i] = array::adopt(std::exchange(items[i], nullptr));
    }

    // For an only result, which the call gives just if it is wanted.
    void give(array *wanted) {
        if (wanted) *wanted = array::adopt(std::exchange(items[0], nullptr));
    }

    template <class Named, size_t... places> Named as(std::index_sequence<places...>) const {
        return {arrays[places]...};
    }
};

inline std::vector<array> rows_of(const array &whole, int32_t axis) {
    std::vector<array> rows;
    for (int64_t i = 0, count = whole.shape(axis); i < count; i++)
        rows.push_back(array::adopt(lw_index(whole.get(), axis, i)));
    return rows;
}

inline std::vector<int64_t> as_vector(int32_t count, const int64_t *items) {
    return {items, items + count};
}

} // namespace lanewise::detail

#endif
