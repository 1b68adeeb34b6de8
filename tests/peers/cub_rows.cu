// The rows of `lanewise bench` that are one plain call of CUB, and three that can be fused by hand
// with iterators. Each run takes its result and its scratch from a pool.
#include "cub_common.h"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>

namespace {

struct alignas(8) affine {
    float a, b;
};

struct inputs {
    int length;
    int rows; // Of the square.
    block<float> x, y;
    block<double> fine_x;
    block<affine> maps;
    block<uint32_t> bits, runs;
    block<int> row_starts;
};

inputs make_inputs(int length) {
    int rows = 1 << (__builtin_ctz(length) / 2);
    int columns = length / rows;
    return {
        length,
        rows,
        make_x(length),
        tabulate<float>(length, [] __device__(int i) { return y_at(i); }),
        tabulate<double>(length, [] __device__(int i) { return fine_x_at(i); }),
        tabulate<affine>(length,
                         [] __device__(int i) {
                             return affine{factor_at(i), float(y_at(i))};
                         }),
        tabulate<uint32_t>(length, [] __device__(int i) { return bits_at(i); }),
        tabulate<uint32_t>(length, [] __device__(int i) { return run_at(i); }),
        tabulate<int>(rows + 1, [columns] __device__(int i) { return i * columns; }),
    };
}

template <typename T> struct result {
    int64_t length;
    block<T> elements = block<T>(length);

    T *get() const {
        return elements.get();
    }
};

// Functions of elements

using pair = thrust::tuple<float, float>;

#define FUNCTOR(name, type, parameters, value)                                                     \
    struct name {                                                                                  \
        __host__ __device__ type operator() parameters const {                                     \
            return value;                                                                          \
        }                                                                                          \
    }

__host__ __device__ float x_of(pair element) {
    return thrust::get<0>(element);
}

__host__ __device__ float y_of(pair element) {
    return thrust::get<1>(element);
}

FUNCTOR(scale_and_add, float, (float x, float y), 2.5F * x + y);
FUNCTOR(compose, affine, (affine f, affine g), (affine{g.a * f.a, g.a *f.b + g.b}));
FUNCTOR(is_large, bool, (float x), x > 0.5F);
FUNCTOR(halve, float, (float x), x * 0.5F);
FUNCTOR(squared_gap, float, (pair p), (x_of(p) - y_of(p)) * (x_of(p) - y_of(p)));
FUNCTOR(gate, float, (pair p), x_of(p) > 0.5F ? x_of(p) * y_of(p) : 0);
FUNCTOR(has_large_product, bool, (pair p), x_of(p) * y_of(p) > float(MEDIAN_PRODUCT));
FUNCTOR(take_x, float, (pair p), x_of(p));

// One plain call

#define CALL(function, ...)                                                                        \
    call([&](void *scratch, size_t &size) { return cub::function(scratch, size, __VA_ARGS__); })

result<float> axpy(const inputs &in, scratch_user &) {
    result<float> out{in.length};
    check(cub::DeviceTransform::Transform(cuda::std::make_tuple(in.x.get(), in.y.get()), out.get(),
                                          in.length, scale_and_add{}));
    return out;
}

result<float> sum(const inputs &in, scratch_user &call) {
    result<float> out{1};
    CALL(DeviceReduce::Sum, in.x.get(), out.get(), in.length);
    return out;
}

result<float> cumsum(const inputs &in, scratch_user &call) {
    result<float> out{in.length};
    CALL(DeviceScan::InclusiveSum, in.x.get(), out.get(), in.length);
    return out;
}

result<affine> affine_scan(const inputs &in, scratch_user &call) {
    result<affine> out{in.length};
    CALL(DeviceScan::InclusiveScan, in.maps.get(), out.get(), compose{}, in.length);
    return out;
}

result<double> cumsum_f64(const inputs &in, scratch_user &call) {
    result<double> out{in.length};
    CALL(DeviceScan::InclusiveSum, in.fine_x.get(), out.get(), in.length);
    return out;
}

result<float> keyed_scan(const inputs &in, scratch_user &call) {
    result<float> out{in.length};
    CALL(DeviceScan::InclusiveSumByKey, in.runs.get(), in.x.get(), out.get(), in.length);
    return out;
}

result<int64_t> argmax(const inputs &in, scratch_user &call) {
    result<int64_t> out{1};
    block<float> largest(1);
    CALL(DeviceReduce::ArgMax, in.x.get(), largest.get(), out.get(), int64_t{in.length});
    return out;
}

result<float> sum_rows(const inputs &in, scratch_user &call) {
    result<float> out{in.rows};
    const int *starts = in.row_starts.get();
    CALL(DeviceSegmentedReduce::Sum, in.x.get(), out.get(), in.rows, starts, starts + 1);
    return out;
}

// It waits for the length of its result, as the others do.
result<float> select_half(const inputs &in, scratch_user &call) {
    result<float> out{in.length};
    block<int> count(1);
    CALL(DeviceSelect::If, in.x.get(), out.get(), count.get(), in.length, is_large{});
    out.length = count.at(0);
    return out;
}

result<int> histogram(const inputs &in, scratch_user &call) {
    result<int> out{BIN_COUNT};
    CALL(DeviceHistogram::HistogramEven, in.x.get(), out.get(), BIN_COUNT + 1, 0.0F, 1.0F,
         in.length);
    return out;
}

result<uint32_t> sort_keys(const inputs &in, scratch_user &call) {
    result<uint32_t> out{in.length};
    CALL(DeviceRadixSort::SortKeys, in.bits.get(), out.get(), in.length);
    return out;
}

result<uint32_t> sort_pairs(const inputs &in, scratch_user &call) {
    result<uint32_t> out{in.length};
    block<uint32_t> keys(in.length);
    CALL(DeviceRadixSort::SortPairs, in.bits.get(), keys.get(), in.runs.get(), out.get(),
         in.length);
    return out;
}

// Fused by hand

auto pairs_of(const inputs &in) {
    return thrust::make_zip_iterator(in.x.get(), in.y.get());
}

result<float> fused_distance(const inputs &in, scratch_user &call) {
    result<float> out{1};
    CALL(DeviceReduce::Sum, thrust::make_transform_iterator(pairs_of(in), squared_gap{}), out.get(),
         in.length);
    return out;
}

result<float> fused_gated_cumsum(const inputs &in, scratch_user &call) {
    result<float> out{in.length};
    CALL(DeviceScan::InclusiveSum, thrust::make_transform_iterator(pairs_of(in), gate{}),
         thrust::make_transform_output_iterator(out.get(), halve{}), in.length);
    return out;
}

result<float> fused_filter(const inputs &in, scratch_user &call) {
    result<float> out{in.length};
    block<int> count(1);
    CALL(DeviceSelect::If, pairs_of(in),
         thrust::make_transform_output_iterator(out.get(), take_x{}), count.get(), in.length,
         has_large_product{});
    out.length = count.at(0);
    return out;
}

// Timing

template <typename T> double number_of(T element) {
    return static_cast<double>(element);
}

double number_of(affine element) {
    return element.b;
}

template <typename Row>
void time_row(const inputs &in, const char *peer, const char *name, Row row) {
    try {
        scratch_user call;
        double ms = median_ms([&] { row(in, call); });

        auto out = row(in, call);
        double sample = number_of(out.elements.at(out.length * 2 / 3));
        print_record(peer, name, field("ms", ms) + ", " + field("sample", sample));
    } catch (const std::exception &failure) {
        print_record(peer, name, std::string("\"failure\": \"") + failure.what() + '"');
    }
    empty_pool();
}

} // namespace

void time_cub_rows(int length) {
    inputs in = make_inputs(length);

    time_row(in, "CUB", "axpy", axpy);
    time_row(in, "CUB", "sum", sum);
    time_row(in, "CUB", "cumsum", cumsum);
    time_row(in, "CUB", "affine-scan", affine_scan);
    time_row(in, "CUB", "cumsum-f64", cumsum_f64);
    time_row(in, "CUB", "keyed-scan", keyed_scan);
    time_row(in, "CUB", "argmax", argmax);
    time_row(in, "CUB", "sum-rows", sum_rows);
    time_row(in, "CUB", "select", select_half);
    time_row(in, "CUB", "histogram", histogram);
    time_row(in, "CUB", "sort", sort_keys);
    time_row(in, "CUB", "sort-pairs", sort_pairs);

    time_row(in, "CUB by hand", "distance", fused_distance);
    time_row(in, "CUB by hand", "gated-cumsum", fused_gated_cumsum);
    time_row(in, "CUB by hand", "filter", fused_filter);
}
