// Times the running sum of 2^28 floats in CUB and in Lanewise, in one run and in the same way, and
// counts how often each gives the bits of its first result. Fails if the two disagree, or if
// Lanewise's bits ever change. CUB's output and scratch are allocated beforehand; Lanewise's are
// part of its time.
#include <lanewise/lanewise.h>

#include <cub/device/device_scan.cuh>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/host_vector.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <memory>
#include <random>
#include <stdexcept>
#include <vector>

namespace {

constexpr int64_t length = 1 << 28;
constexpr int batch_count = 9;
constexpr int batch_runs = 20;
constexpr int repeat_count = 100;

using array = std::unique_ptr<lw_array, decltype(&lw_array_release)>;

void check(lw_status status) {
    if (status != LW_OK) throw std::runtime_error(lw_error_message());
}

void check(cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

array own(lw_array *made) {
    check(made ? LW_OK : lw_error_status());
    return {made, lw_array_release};
}

template <typename T> T only_item(const array &x) {
    T item;
    check(lw_array_read(x.get(), &item, sizeof item));
    return item;
}

// Both libraries work in the device's primary context, so one wait covers either.
template <typename Work> double median_ms(Work work) {
    std::vector<double> times;
    for (int batch = 0; batch < batch_count; batch++) {
        check(cudaDeviceSynchronize());
        auto start = std::chrono::steady_clock::now();
        for (int run = 0; run < batch_runs; run++) work();
        check(cudaDeviceSynchronize());

        std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
        times.push_back(took.count() / batch_runs);
    }

    std::sort(times.begin(), times.end());
    return times[batch_count / 2];
}

struct outcome {
    double ms;
    int same_bits;
    float last;
};

outcome run_cub(const std::vector<float> &items) {
    thrust::device_vector<float> in(items), out(length);
    size_t scratch_size = 0;
    check(cub::DeviceScan::InclusiveSum(nullptr, scratch_size, in.data().get(), out.data().get(),
                                        int{length}));
    thrust::device_vector<char> scratch(scratch_size);

    auto scan = [&] {
        check(cub::DeviceScan::InclusiveSum(scratch.data().get(), scratch_size, in.data().get(),
                                            out.data().get(), int{length}));
    };
    scan();
    thrust::device_vector<float> first(out);

    outcome result{median_ms(scan), 0, first.back()};
    for (int run = 0; run < repeat_count; run++) {
        scan();
        result.same_bits += thrust::equal(out.begin(), out.end(), first.begin());
    }
    return result;
}

// The sums are positive numbers, so equal values have equal bits.
outcome run_lanewise(lw_device *device, const std::vector<float> &items) {
    array in = own(lw_from_host(device, LW_FLOAT32, 1, &length, items.data()));

    auto scan = [&] {
        array out = own(lw_cumulative_sum(in.get(), 0, nullptr));
        lw_array *evaluated = out.get();
        check(lw_evaluate(1, &evaluated));
        return out;
    };
    array first = scan();

    outcome result{median_ms(scan), 0, only_item<float>(own(lw_index(first.get(), 0, -1)))};
    for (int run = 0; run < repeat_count; run++) {
        array differs = own(lw_not_equal(scan().get(), first.get()));
        result.same_bits +=
            only_item<int64_t>(own(lw_sum(differs.get(), LW_ALL_AXES, nullptr, nullptr))) == 0;
    }
    return result;
}

bool compare(lw_device *device) {
    std::minstd_rand generator(1);
    std::vector<float> items(length);
    for (float &item : items) item = static_cast<float>(generator()) * 0x1p-31F;

    outcome cub = run_cub(items);
    outcome ours = run_lanewise(device, items);

    std::printf("%s, cumsum of 2^28 float32\n", lw_device_model(device));
    std::printf("CUB %d.%d.%d  %.3f ms, the same bits %d times of %d\n", CUB_MAJOR_VERSION,
                CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION, cub.ms, cub.same_bits, repeat_count);
    std::printf("Lanewise   %.3f ms, the same bits %d times of %d; %.2f times as fast\n", ours.ms,
                ours.same_bits, repeat_count, cub.ms / ours.ms);

    bool agree = std::fabs(ours.last / cub.last - 1) < 1e-3;
    if (!agree) std::printf("The totals differ: %.9g against %.9g\n", cub.last, ours.last);
    return agree && ours.same_bits == repeat_count;
}

} // namespace

int main() {
    try {
        LW_AUTO(lw_device) *device = lw_device_open("cuda:0");
        check(device ? LW_OK : lw_error_status());
        return compare(device) ? 0 : 1;
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
