// Runs CUB beside Lanewise, in one process and in the same way.
//
// Without arguments it times the running sum of 2^28 floats in both, and counts how often each
// gives the bits of its first result. With `--rows LOG2` it prints lines of JSON for compare.py:
// CUB's rows of the suite, small sums and running sums in both libraries, and those counts.
//
// Fails if the two running sums disagree, or if Lanewise's bits ever change.
#include "cub_common.h"

#include <lanewise/lanewise.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include <cstdlib>
#include <memory>

namespace {

constexpr int repeat_count = 100;

using array = std::unique_ptr<lw_array, decltype(&lw_array_release)>;

array own(lw_array *made) {
    if (!made) throw std::runtime_error(lw_error_message());
    return {made, lw_array_release};
}

array evaluated(lw_array *made) {
    array owned = own(made);
    if (lw_evaluate(1, &made) != LW_OK) throw std::runtime_error(lw_error_message());
    return owned;
}

template <typename T> T only_element(const array &x) {
    T element;
    if (lw_array_read(x.get(), &element, sizeof element) != LW_OK)
        throw std::runtime_error(lw_error_message());
    return element;
}

// The same floats in both libraries, and the same work on them.
class twins {
  public:
    twins(lw_device *device, int count) : length(count), theirs(make_x(count)) {
        std::vector<float> elements(count);
        check(cudaMemcpy(elements.data(), theirs.get(), count * sizeof(float), cudaMemcpyDefault));

        int64_t shape = count;
        ours = own(lw_from_host(device, LW_FLOAT32, 1, &shape, elements.data()));
    }

    block<float> cub_sum() {
        block<float> out(1);
        sum_call([&](void *scratch, size_t &size) {
            return cub::DeviceReduce::Sum(scratch, size, theirs.get(), out.get(), length);
        });
        return out;
    }

    block<float> cub_cumsum() {
        block<float> out(length);
        cumsum_call([&](void *scratch, size_t &size) {
            return cub::DeviceScan::InclusiveSum(scratch, size, theirs.get(), out.get(), length);
        });
        return out;
    }

    array our_sum() const {
        return evaluated(lw_sum(ours.get(), LW_ALL_AXES, nullptr, nullptr));
    }

    array our_cumsum() const {
        return evaluated(lw_cumulative_sum(ours.get(), 0, nullptr));
    }

    const int length;

  private:
    block<float> theirs;
    array ours{nullptr, lw_array_release};
    scratch_user sum_call, cumsum_call;
};

void time_small_sizes(lw_device *device) {
    for (int log2 = 12; log2 <= 24; log2 += 2) {
        twins x(device, 1 << log2);
        auto report = [&](const char *peer, std::string name, auto work) {
            print_record(peer, name + " of 2^" + std::to_string(log2),
                         field("ms", median_ms(work)));
        };

        report("CUB", "sum", [&] { x.cub_sum(); });
        report("Lanewise", "sum", [&] { x.our_sum(); });
        report("CUB", "cumsum", [&] { x.cub_cumsum(); });
        report("Lanewise", "cumsum", [&] { x.our_cumsum(); });
    }
}

// The same bits. The sums are positive numbers, so equal values have equal bits.

struct outcome {
    double ms;
    int same_bits;
    float last;
};

__global__ void find_difference(const float *a, const float *b, int count, int *found) {
    int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    if (index < count && a[index] != b[index] && !*found) *found = 1;
}

outcome repeat_cub(twins &x) {
    block<float> first = x.cub_cumsum();
    block<int> found(1);

    outcome result{median_ms([&] { x.cub_cumsum(); }), 0, first.at(x.length - 1)};
    for (int run = 0; run < repeat_count; run++) {
        block<float> again = x.cub_cumsum();
        check(cudaMemset(found.get(), 0, sizeof(int)));
        find_difference<<<(x.length + 255) / 256, 256>>>(first.get(), again.get(), x.length,
                                                         found.get());
        check(cudaGetLastError());
        result.same_bits += !found.at(0);
    }
    return result;
}

outcome repeat_ours(const twins &x) {
    array first = x.our_cumsum();
    float last = only_element<float>(own(lw_index(first.get(), 0, -1)));

    outcome result{median_ms([&] { x.our_cumsum(); }), 0, last};
    for (int run = 0; run < repeat_count; run++) {
        array differs = own(lw_not_equal(x.our_cumsum().get(), first.get()));
        result.same_bits +=
            only_element<int64_t>(own(lw_sum(differs.get(), LW_ALL_AXES, nullptr, nullptr))) == 0;
    }
    return result;
}

bool compare_cumsums(lw_device *device, int log2, bool as_json) {
    twins x(device, 1 << log2);
    outcome cub = repeat_cub(x);
    outcome ours = repeat_ours(x);

    if (as_json) {
        print_record("CUB", "same bits", field("count", cub.same_bits));
        print_record("Lanewise", "same bits", field("count", ours.same_bits));
    } else {
        std::printf("%s, cumsum of 2^%d float32\n", lw_device_model(device), log2);
        std::printf("CUB %d.%d.%d  %.3f ms, the same bits %d times of %d\n", CUB_MAJOR_VERSION,
                    CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION, cub.ms, cub.same_bits, repeat_count);
        std::printf("Lanewise   %.3f ms, the same bits %d times of %d; %.2f times as fast\n",
                    ours.ms, ours.same_bits, repeat_count, cub.ms / ours.ms);
    }

    bool agree = std::fabs(ours.last / cub.last - 1) < 1e-3;
    if (!agree) std::fprintf(stderr, "The totals differ: %.9g against %.9g\n", cub.last, ours.last);
    if (ours.same_bits != repeat_count) std::fprintf(stderr, "Lanewise's bits changed\n");
    return agree && ours.same_bits == repeat_count;
}

bool run(int log2, bool as_json) {
    if (as_json) {
        std::printf("{\"peer\": \"CUB\", \"version\": \"%d.%d.%d\"}\n", CUB_MAJOR_VERSION,
                    CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
        time_cub_rows(1 << log2);
        empty_pool();
    }

    LW_AUTO(lw_device) *device = lw_device_open("cuda:0");
    if (!device) throw std::runtime_error(lw_error_message());

    if (as_json) time_small_sizes(device);
    return compare_cumsums(device, log2, as_json);
}

} // namespace

int main(int count, char **arguments) {
    bool as_json = count == 3 && std::string(arguments[1]) == "--rows";
    int log2 = as_json ? std::atoi(arguments[2]) : 28;
    if ((count > 1 && !as_json) || log2 < 12 || log2 > 30) {
        std::fprintf(stderr, "usage: cub_scan [--rows LOG2], with LOG2 from 12 to 30\n");
        return 2;
    }

    try {
        return run(log2, as_json) ? 0 : 1;
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
