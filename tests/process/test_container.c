// A CPU device under the limits of control groups, whose files the test writes.
#include "tests/process/children.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MIB (INT64_C(1) << 20)

// Takes the C library's place, to give this process the groups that the scratch folder describes.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): its names are reserved.
LW_API FILE *fopen(const char *path, const char *mode) {
    FILE *(*original)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
    bool is_replaced = !strcmp(path, "/proc/self/cgroup") || !strcmp(path, "/proc/self/mountinfo");
    return original(is_replaced ? strrchr(path, '/') + 1 : path, mode);
}

static void put(const char *path, const char *text) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char *folder = strndup(path, (size_t)(slash - path));
        mkdir(folder, S_IRWXU);
        free(folder);
    }
    write_file(path, text, strlen(text));
}

static int64_t fact(const char *name) {
    int64_t value = 0;
    EXPECT(lw_device_property(device, name, &value) == LW_OK);
    return value;
}

static void has_one_processor_and_96_mib(void) {
    if (fact("gpu")) skip_child("a GPU's memory is not the container's");

    EXPECT(fact("compute_units") == 1 && fact("memory_bytes") == 96 * MIB);
    EXPECT(counter("pool_limit_bytes") == 96 * MIB);
    EXPECT(failed_with(!lw_buffer_create(device, 97 * MIB), LW_ERROR_MEMORY, "memory"));

    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, 8 * MIB);
    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    EXPECT(lw_buffer_fill(buffer, 0, "", 1, 8 * MIB, stream) == LW_OK);
    EXPECT(count_entries("/proc/self/task") <= 2);

    uint64_t available = 0;
    bool is_host = strcmp(lw_device_name(device), "host:0") == 0;
    EXPECT(lw_pool_available(device, &available) == LW_OK);
    EXPECT(available == (is_host ? 64 : 88) * MIB);
}

FILE_TEST(the_tightest_ancestor_in_cgroup_v2_limits_memory_and_threads) {
    put("cgroup", "0::/pod/job\n");
    put("mountinfo", "1 0 8:1 / / rw - ext4 /dev/root rw\n"
                     "2 1 0:9 / all\\040groups rw shared:4 - cgroup2 cgroup2 rw\n");
    put("all groups/pod/job/memory.max", "max\n");
    put("all groups/pod/job/cpu.max", "800000 100000\n");
    put("all groups/pod/memory.max", "100663296\n");
    put("all groups/pod/memory.current", "50331648\n");
    put("all groups/pod/memory.stat", "anon 1\ninactive_file 16777216\n");
    put("all groups/pod/cpu.max", "max 100000\n");
    put("all groups/cpu.max", "50000 100000\n");
    in_child(has_one_processor_and_96_mib);
}

FILE_TEST(cgroup_v1_limits_them_through_a_mount_of_a_subtree) {
    put("cgroup", "5:cpuset:/\n4:cpu,cpuacct:/box/job\n3:memory:/box\n0::/\n");
    put("mountinfo", "2 1 0:7 / unified rw - cgroup2 cgroup2 rw\n"
                     "3 1 0:8 / sets rw - cgroup cgroup rw,cpuset\n"
                     "4 1 0:9 /box time rw - cgroup cgroup rw,cpu,cpuacct\n"
                     "5 1 0:6 /box memory rw - cgroup cgroup rw,memory\n");
    put("time/job/cpu.cfs_quota_us", "-1\n");
    put("time/cpu.cfs_quota_us", "100000\n");
    put("time/cpu.cfs_period_us", "100000\n");
    put("memory/memory.limit_in_bytes", "100663296\n");
    put("memory/memory.usage_in_bytes", "33554432\n");
    in_child(has_one_processor_and_96_mib);
}

static void has_the_whole_machine(void) {
    EXPECT(fact("compute_units") >= 1 && fact("memory_bytes") > 96 * MIB);
}

FILE_TEST(groups_without_limits_or_without_files_leave_the_whole_machine) {
    in_child(has_the_whole_machine);

    put("cgroup", "nonsense\n0::/\n");
    put("mountinfo", " - cgroup2 \n2 1 0:9 / groups rw - cgroup2 cgroup2 rw\n");
    put("groups/memory.max", "max\n");
    put("groups/cpu.max", "100000 0\n");
    in_child(has_the_whole_machine);
}

int main(void) {
    unsetenv("LANEWISE_THREADS");
    unsetenv("POCL_MAX_PTHREAD_COUNT");
    return run_all_tests(NULL, NULL);
}
