// What a scan reads, writes and sends, and which device a rank takes. A driver that wraps this
// rank's sees each launch, and MPI's profiling interface each message.
#include "tests/distributed/ranks.h"

#include <lanewise/driver.h>

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int64_t bytes_sent;

#define SEEN(name, parameters, arguments, bytes)                                                   \
    __attribute__((visibility("default"))) int MPI_##name parameters {                             \
        bytes_sent += (bytes);                                                                     \
        return PMPI_##name arguments;                                                              \
    }

#define TO_ALL(name)                                                                               \
    SEEN(name,                                                                                     \
         (const void *sent, int count, MPI_Datatype type, void *received, int room,                \
          MPI_Datatype received_type, MPI_Comm ranks),                                             \
         (sent, count, type, received, room, received_type, ranks), (int64_t)count *size)

// The library's other calls of MPI have a fixed size.
TO_ALL(Alltoall)
TO_ALL(Allgather)

static lw_driver wrapped = {.size = sizeof wrapped};
static lw_driver_memory *memory_used[4096];
static size_t uses;

static lw_status launch(lw_driver_stream *stream, lw_driver_kernel *kernel,
                        const lw_driver_launch *launched, lw_driver_error *error) {
    for (uint32_t i = 0; i < launched->argument_count && uses < COUNT_OF(memory_used); i++)
        if (launched->arguments[i].memory) memory_used[uses++] = launched->arguments[i].memory;
    return wrapped.launch(stream, kernel, launched, error);
}

static void register_wrapper(const char *name, void (*adjust)(lw_driver *driver)) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/lanewise-%.*s.so", getenv("LANEWISE_PLUGIN_PATH"),
                   (int)strcspn(own_backend(), ":"), own_backend());
    void *plugin = dlopen(path, RTLD_NOW);
    assert_non_null(plugin);
    ((void (*)(lw_driver *))dlsym(plugin, "lw_plugin_init"))(&wrapped);

    lw_driver driver = wrapped;
    driver.name = name;
    adjust(&driver);
    assert_ok(lw_backend_register(&driver));
}

static void watch_launches(lw_driver *driver) {
    driver->launch = launch;
}

static int launches_with(lw_array *x) {
    void *memory;
    uint64_t offset;
    LW_AUTO(lw_buffer) *buffer = lw_array_buffer(x, &offset);
    assert_ok(lw_buffer_native(buffer, &memory, &offset));

    int count = 0;
    for (size_t i = 0; i < uses; i++) count += memory_used[i] == memory;
    return count;
}

static int64_t allocated_on(const lw_device *watched) {
    int64_t bytes;
    assert_ok(lw_device_counter(watched, "allocated_bytes", &bytes));
    return bytes;
}

// Rows that make no whole chunk are read and written by launches of their own.
ARRAY_TEST(a_scan_of_a_map_reads_its_input_twice_writes_once_and_stores_nothing_else) {
    register_wrapper("watched", watch_launches);
    LW_AUTO(lw_device) *watched = lw_device_open("watched");
    const struct {
        int64_t rows, columns;
        int pieces;
    } cases[] = {{1 << 21, 1, 1}, {(1 << 21) + 77, 1, 2}, {1 << 13, 300, 1}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        lw_array *x = keep(lw_ones(watched, LW_FLOAT32, SHAPE(cases[i].rows, cases[i].columns)));
        assert_ok(lw_evaluate(1, &x));

        uses = 0;
        int64_t before = allocated_on(watched), bytes = lw_array_size(x) * (int64_t)sizeof(float);
        lw_array *running =
            keep(lw_mpi_scan(comm, keep_operator("sum", LW_FLOAT32), keep(lw_square(x)), 0, NULL));
        assert_in_range(allocated_on(watched) - before, bytes, bytes + bytes / 20);
        assert_int_equal(launches_with(x), 2 * cases[i].pieces);
        assert_int_equal(launches_with(running), cases[i].pieces);

        lw_array *last = keep(lw_index(keep(lw_index(running, 1, 0)), 0, -1));
        assert_elements(last, float, (float)(cases[i].rows * (rank + 1)));
    }
}

static int64_t traffic_of_scan(int64_t length) {
    lw_array *x = keep(lw_ones(own_device, LW_FLOAT32, SHAPE(length)));
    int64_t before = bytes_sent;
    keep(lw_mpi_scan(comm, keep_operator("sum", LW_FLOAT32), x, 0, NULL));
    return bytes_sent - before;
}

ARRAY_TEST(a_scan_sends_two_elements_to_each_rank_at_any_length) {
    assert_int_equal(traffic_of_scan(10), 2 * size * sizeof(float));
    assert_int_equal(traffic_of_scan(3000000), 2 * size * sizeof(float));
}

// Devices that are all the wrapped backend's first, of which the first two claim to be GPUs.
enum { DEVICES = 3, GPUS = 2 };

static lw_status count_devices(int32_t gpus_only, int32_t *count, lw_driver_error *error) {
    lw_status status = wrapped.device_count(0, count, error);
    *count = gpus_only ? GPUS : DEVICES;
    return status;
}

static lw_status open_first(int32_t index, lw_driver_device **opened, lw_capabilities *capabilities,
                            lw_driver_error *error) {
    lw_status status = wrapped.device_open(0, opened, capabilities, error);
    capabilities->gpu = index < GPUS;
    return status;
}

static void have_several(lw_driver *driver) {
    driver->device_count = count_devices;
    driver->device_open = open_first;
}

ARRAY_TEST(the_ranks_of_a_node_take_its_gpus_in_turn) {
    register_wrapper("several", have_several);
    LW_AUTO(lw_device) *chosen = lw_mpi_device_open(comm, "several");
    LW_AUTO(lw_device) *named = lw_mpi_device_open(comm, "several:2");
    assert_string_equal(lw_device_name(chosen), rank % GPUS ? "several:1" : "several:0");
    assert_string_equal(lw_device_name(named), "several:2");
}

int main(void) {
    return run_on_ranks();
}
