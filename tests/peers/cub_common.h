// What the two halves of the CUB program share: memory, inputs, timing and output.
#ifndef LANEWISE_TESTS_PEERS_CUB_COMMON_H
#define LANEWISE_TESTS_PEERS_CUB_COMMON_H

#define ELEMENT_RULE __host__ __device__ inline
#include "tools/bench/elements.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

inline void check(cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

// Device memory from the cheapest pool there can be: freed blocks wait for a request of their size.
inline std::multimap<size_t, void *> free_blocks;

inline void empty_pool() {
    for (auto [size, memory] : free_blocks) cudaFree(memory);
    free_blocks.clear();
}

template <typename T> class block {
  public:
    explicit block(size_t count) : size(std::max<size_t>(count, 1) * sizeof(T)) {
        auto found = free_blocks.find(size);
        if (found == free_blocks.end()) {
            check(cudaMalloc(&memory, size));
        } else {
            memory = found->second;
            free_blocks.erase(found);
        }
    }
    block(block &&other) noexcept : size(other.size), memory(other.memory) {
        other.memory = nullptr;
    }
    ~block() {
        if (memory) free_blocks.emplace(size, memory);
    }

    T *get() const {
        return static_cast<T *>(memory);
    }

    // Waits.
    T at(int64_t index) const {
        T element;
        check(cudaMemcpy(&element, get() + index, sizeof element, cudaMemcpyDeviceToHost));
        return element;
    }

  private:
    size_t size;
    void *memory = nullptr;
};

template <typename T, typename Rule>
__global__ void fill_elements(T *elements, int count, Rule rule) {
    int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    if (index < count) elements[index] = static_cast<T>(rule(index));
}

template <typename T, typename Rule> block<T> tabulate(int count, Rule rule) {
    block<T> elements(count);
    fill_elements<<<(count + 255) / 256, 256>>>(elements.get(), count, rule);
    check(cudaGetLastError());
    return elements;
}

inline block<float> make_x(int count) {
    return tabulate<float>(count, [] __device__(int index) { return x_at(index); });
}

// Makes a call of CUB, `call(scratch, size)`. It asks for the size of the scratch only once.
struct scratch_user {
    size_t size = 0;

    template <typename Call> void operator()(Call call) {
        if (size == 0) check(call(nullptr, size));
        block<char> scratch(size);
        check(call(scratch.get(), size));
    }
};

// Lanewise works in the device's primary context too, so one wait covers either library.
template <typename Work> double batch_ms(Work &work, int runs) {
    check(cudaDeviceSynchronize());
    auto start = std::chrono::steady_clock::now();
    for (int run = 0; run < runs; run++) work();
    check(cudaDeviceSynchronize());

    std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    return took.count() / runs;
}

// As `lanewise bench` times: the median of 7 batches, each of 20 ms or 200 runs.
template <typename Work> double median_ms(Work work) {
    work();
    int runs = static_cast<int>(std::min(std::ceil(20 / batch_ms(work, 1)), 200.0));

    std::vector<double> times(7);
    for (double &time : times) time = batch_ms(work, runs);
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

// One line of JSON for compare.py. `fields` are its other members.
inline void print_record(const char *peer, const std::string &row, const std::string &fields) {
    std::printf("{\"peer\": \"%s\", \"row\": \"%s\", %s}\n", peer, row.c_str(), fields.c_str());
    std::fflush(stdout);
}

inline std::string field(const char *name, double number) {
    char text[64];
    std::snprintf(text, sizeof text, "\"%s\": %.17g", name, std::isfinite(number) ? number : -1);
    return text;
}

// Prints a record for each row of the suite that CUB has, with inputs of `length` elements.
void time_cub_rows(int length);

#endif
