#include "tests/backends/rig.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

lw_driver driver;
lw_driver_error failure;
lw_driver_device *rig_device;
lw_driver_stream *rig_stream;
lw_capabilities capabilities;

void rig_load(const char *backend) {
    const char *folder = getenv("LANEWISE_PLUGIN_PATH");
    assert_non_null(folder);

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lanewise-%s.so", folder, backend);
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void (*init)(lw_driver *) = plugin ? dlsym(plugin, "lw_plugin_init") : NULL;
    if (!init) {
        fail_msg("%s", dlerror());
        return;
    }

    driver = (lw_driver){.size = sizeof driver};
    init(&driver);
}

void rig_open(const char *name) {
    int length = (int)strcspn(name, ":");
    char backend[32];
    snprintf(backend, sizeof backend, "%.*s", length, name);
    rig_load(backend);

    int32_t index = name[length] ? (int32_t)strtol(name + length + 1, NULL, 10) : 0;
    capabilities = (lw_capabilities){.size = sizeof capabilities};
    assert_slot(device_open, index, &rig_device, &capabilities);
    assert_slot(stream_create, rig_device, &rig_stream);
}

void rig_close(void) {
    assert_slot(stream_synchronize, rig_stream);
    driver.stream_destroy(rig_stream);
    driver.device_close(rig_device);
}

void check_slot(lw_status status, lw_status expected, const char *fragment, const char *file,
                int line) {
    if (status == expected && strstr(failure.message, fragment)) return;

    print_error("expected status %d with \"%s\", but got %d: %s\n", expected, fragment, status,
                failure.message);
    _fail(file, line);
}

char *rig_source(const char *body) {
    char *source = NULL;
    assert_true(asprintf(&source, "%s\n%s", driver.prelude, body) > 0);
    return source;
}

rig_kernel rig_build(const char *body) {
    char *source = rig_source(body);
    lw_driver_bytes binary = {0};
    lw_driver_bytes log = {0};
    lw_driver_source request = {.size = sizeof request, .text = source};
    lw_status status = driver.compile(rig_device, &request, &binary, &log, &failure);
    if (status != LW_OK && log.data) print_error("%.*s\n", (int)log.size, (char *)log.data);
    free(log.data);
    free(source);
    check_slot(status, LW_OK, "", __FILE__, __LINE__);

    rig_kernel built = {0};
    assert_slot(module_load, rig_device, binary.data, binary.size, &built.module);
    free(binary.data);

    lw_driver_limits limits = {.size = sizeof limits};
    assert_slot(kernel_find, built.module, "probe", &built.kernel, &limits);
    built.max_group_size = limits.max_group_size;
    return built;
}

lw_status rig_store(lw_driver_stream *stream, lw_driver_kernel *kernel, uint32_t groups,
                    lw_driver_memory *out, int32_t value) {
    lw_driver_argument arguments[] = {{.memory = out}, {.value = &value, .size = sizeof value}};
    lw_driver_launch launch = {
        sizeof launch, {groups, 1, 1}, {1, 1, 1}, COUNT_OF(arguments), arguments};

    lw_driver_error error;
    return driver.launch(stream, kernel, &launch, &error);
}

int32_t rig_result(rig_kernel built, int32_t value) {
    int32_t result = 0;
    lw_driver_memory *out = NULL;
    assert_slot(memory_allocate, rig_device, sizeof result, &out);
    assert_int_equal(rig_store(rig_stream, built.kernel, 1, out, value), LW_OK);
    assert_slot(memory_read, rig_stream, out, 0, &result, sizeof result);

    driver.memory_free(rig_device, out);
    return result;
}

void run_isolated(void (*body)(void)) {
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);

    if (child == 0) {
        // Or a failed assertion would go on with the other tests, in the child.
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        setvbuf(stdout, NULL, _IONBF, 0);
        body();
        _exit(0);
    }

    int outcome = 0;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_int_equal(outcome, 0);
}
