// A whole backend, with the required slots only. Memory is the host's, a kernel is a C function
// that `cc` builds, and all work has run by the time its slot returns.
//
// It stands for the plugins that others have built, so it is frozen at the first ABI: a change to
// Lanewise that needs a change here has broken them.
//
//     cc -D_GNU_SOURCE -shared -fPIC $(pkg-config --cflags lanewise) tiny.c -o lanewise-tiny.so
#include <lanewise/driver.h>

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <spawn.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))

enum { MAX_ARGUMENT_BYTES = 1024 };

// Groups have one thread. A kernel is exported as a kernel_function, which runs one group.
typedef void kernel_function(const void *const *arguments, uint32_t group);

static const char prelude[] =
    "#include <stdbool.h>\n"
    "#include <stdint.h>\n"
    "#define LW_FUNCTION static inline\n"
    "#define LW_CONSTANT static\n"
    "#define LW_GLOBAL\n"
    "#define LW_LOCAL\n"
    "#define LW_LOCAL_DATA\n"
    "#define LW_UNROLL\n"
    "#define LW_MATH(F, x) _Generic((x), float: __builtin_##F##f, default: __builtin_##F)\n"
    "#define LW_PARAMETER(i, T, name) T name\n"
    "#define LW_ARGUMENT(i, T, name) ((struct __attribute__((packed)) { T x; } *)all[i])->x\n"
    "#define LW_COMMA() ,\n"
    "#define LW_KERNEL(name, group_size, PARAMETERS) \\\n"
    "    static void name##_group(uint32_t lw_group, PARAMETERS(LW_PARAMETER, LW_COMMA)); \\\n"
    "    void name(const void *const *all, uint32_t group) { \\\n"
    "        name##_group(group, PARAMETERS(LW_ARGUMENT, LW_COMMA)); \\\n"
    "    } \\\n"
    "    static void name##_group(uint32_t lw_group, PARAMETERS(LW_PARAMETER, LW_COMMA))\n"
    "#define lw_item_id() 0U\n"
    "#define lw_group_id() lw_group\n"
    "#define lw_barrier() ((void)0)\n"
    "#define lw_prefetch(address) ((void)0)\n"
    "#define lw_multiply_high(a, b) ((uint32_t)((uint64_t)(a) * (b) >> 32))\n"
    "#define lw_atomic_increment(counter) ((*(counter))++)\n"
    "#define lw_atomic_store(counter, value) (*(counter) = (value))\n";

// Held while work runs, so that no two threads' work overlaps.
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static lw_status fail(lw_driver_error *error, lw_status status, const char *call, const char *why) {
    (void)snprintf(error->message, sizeof error->message, "%s failed: %s", call, why);
    return status;
}

// The device and its streams have no state, so their handles only need to be other than NULL.

static lw_status device_count(int32_t gpus_only, int32_t *count, UNUSED lw_driver_error *error) {
    *count = gpus_only ? 0 : 1;
    return LW_OK;
}

static lw_status device_open(UNUSED int32_t index, lw_driver_device **device,
                             lw_capabilities *capabilities, UNUSED lw_driver_error *error) {
    (void)snprintf(capabilities->model, sizeof capabilities->model, "One thread of the host");
    (void)snprintf(capabilities->identity, sizeof capabilities->identity, "tiny 1");
    capabilities->float64 = 1;
    capabilities->addresses = 1;
    capabilities->max_argument_bytes = MAX_ARGUMENT_BYTES;

    *device = (lw_driver_device *)&turn;
    return LW_OK;
}

static void device_close(UNUSED lw_driver_device *device) {
}

static lw_status stream_create(lw_driver_device *device, lw_driver_stream **stream,
                               UNUSED lw_driver_error *error) {
    *stream = (lw_driver_stream *)device;
    return LW_OK;
}

static void stream_destroy(UNUSED lw_driver_stream *stream) {
}

static lw_status stream_synchronize(UNUSED lw_driver_stream *stream,
                                    UNUSED lw_driver_error *error) {
    return LW_OK;
}

static lw_status stream_wait(UNUSED lw_driver_stream *stream, UNUSED lw_driver_event *event,
                             UNUSED lw_driver_error *error) {
    return LW_OK;
}

// An event is the time at which it was recorded.

struct lw_driver_event {
    struct timespec time;
};

static lw_status event_record(UNUSED lw_driver_stream *stream, lw_driver_event **event,
                              lw_driver_error *error) {
    *event = malloc(sizeof **event);
    if (!*event) return fail(error, LW_ERROR_MEMORY, "malloc", strerror(errno));

    clock_gettime(CLOCK_MONOTONIC, &(*event)->time);
    return LW_OK;
}

static void event_destroy(lw_driver_event *event) {
    free(event);
}

static lw_status event_synchronize(UNUSED lw_driver_event *event, UNUSED lw_driver_error *error) {
    return LW_OK;
}

static lw_status event_elapsed(lw_driver_event *start, lw_driver_event *end, double *seconds,
                               UNUSED lw_driver_error *error) {
    *seconds = (double)(end->time.tv_sec - start->time.tv_sec) +
               (double)(end->time.tv_nsec - start->time.tv_nsec) * 1e-9;
    return LW_OK;
}

// The handle of memory is its address.

static char *at(lw_driver_memory *memory, uint64_t offset) {
    return (char *)memory + offset;
}

static lw_status memory_allocate(UNUSED lw_driver_device *device, uint64_t size,
                                 lw_driver_memory **memory, lw_driver_error *error) {
    *memory = aligned_alloc(128, (size + 127) / 128 * 128);
    return *memory ? LW_OK : fail(error, LW_ERROR_MEMORY, "aligned_alloc", strerror(errno));
}

static void memory_free(UNUSED lw_driver_device *device, lw_driver_memory *memory) {
    free(memory);
}

// Fills `size` bytes with repeats of the `period` bytes at `source`. A copy is one repeat.
static lw_status repeat(char *destination, uint64_t size, const void *source, uint64_t period) {
    pthread_mutex_lock(&turn);
    for (uint64_t done = 0; done < size; done += period) memcpy(destination + done, source, period);
    pthread_mutex_unlock(&turn);
    return LW_OK;
}

static lw_status memory_write(UNUSED lw_driver_stream *stream, lw_driver_memory *memory,
                              uint64_t offset, const void *source, uint64_t size,
                              UNUSED lw_driver_error *error) {
    return repeat(at(memory, offset), size, source, size);
}

static lw_status memory_read(UNUSED lw_driver_stream *stream, lw_driver_memory *memory,
                             uint64_t offset, void *destination, uint64_t size,
                             UNUSED lw_driver_error *error) {
    return repeat(destination, size, at(memory, offset), size);
}

static lw_status memory_copy(UNUSED lw_driver_stream *stream, lw_driver_memory *destination,
                             uint64_t destination_offset, lw_driver_memory *source,
                             uint64_t source_offset, uint64_t size, UNUSED lw_driver_error *error) {
    return repeat(at(destination, destination_offset), size, at(source, source_offset), size);
}

static lw_status memory_fill(UNUSED lw_driver_stream *stream, lw_driver_memory *memory,
                             uint64_t offset, const void *pattern, uint64_t pattern_size,
                             uint64_t size, UNUSED lw_driver_error *error) {
    return repeat(at(memory, offset), size, pattern, pattern_size);
}

// A binary is a shared library. All files are in memory, so none is ever left behind.

struct lw_driver_module {
    void *library;
    int file; // Stays open, because dlopen takes two libraries with one path for the same.
};

// Gives -1 on failure, which makes the next call on the file fail in turn.
static int file_of(const void *bytes, uint64_t size) {
    int file = memfd_create("tiny", MFD_CLOEXEC);
    if (pwrite(file, bytes, size, 0) == (ssize_t)size) return file;

    close(file);
    return -1;
}

// Closes `file`. Gives no bytes on failure.
static lw_driver_bytes take_contents(int file) {
    off_t size = lseek(file, 0, SEEK_END);
    void *data = size > 0 ? malloc((size_t)size) : NULL;
    ssize_t got = data ? pread(file, data, (size_t)size, 0) : 0;
    close(file);
    return (lw_driver_bytes){data, got == size ? (uint64_t)got : 0};
}

// `files` become the compiler's standard input, output and error.
static lw_status run_compiler(const int files[3], lw_driver_error *error) {
    static char *const command[] = {"cc",
                                    "-O1",
                                    "-ffp-contract=off",
                                    "-fno-strict-aliasing",
                                    "-shared",
                                    "-fPIC",
                                    "-xc",
                                    "-",
                                    "-lm",
                                    "-o",
                                    "/proc/self/fd/1",
                                    NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int code = 0;
    for (int i = 0; i < 3 && !code; i++)
        code = posix_spawn_file_actions_adddup2(&actions, files[i], i);

    pid_t child = 0;
    if (!code) code = posix_spawnp(&child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (code) return fail(error, LW_ERROR_UNAVAILABLE, "starting cc", strerror(code));

    while (waitpid(child, &code, 0) < 0)
        if (errno != EINTR) return fail(error, LW_ERROR_DRIVER, "waitpid", strerror(errno));
    return code == 0 ? LW_OK : fail(error, LW_ERROR_COMPILE, "cc", "see its log");
}

static lw_status compile(UNUSED lw_driver_device *device, const lw_driver_source *source,
                         lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error) {
    if (source->native || source->option_count > 0)
        return fail(error, LW_ERROR_UNSUPPORTED, "compile", "tiny has no dialect and no options");

    int files[] = {file_of(source->text, strlen(source->text)), file_of("", 0), file_of("", 0)};
    lw_status status = run_compiler(files, error);
    close(files[0]);
    *binary = take_contents(files[1]);
    *log = take_contents(files[2]);
    return status;
}

static void module_unload(lw_driver_module *module) {
    if (module->library) dlclose(module->library);
    close(module->file);
    free(module);
}

static lw_status module_load(UNUSED lw_driver_device *device, const void *binary, uint64_t size,
                             lw_driver_module **out, lw_driver_error *error) {
    lw_driver_module *module = malloc(sizeof *module);
    if (!module) return fail(error, LW_ERROR_MEMORY, "malloc", strerror(errno));

    char path[32];
    module->file = file_of(binary, size);
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", module->file);
    module->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!module->library) {
        module_unload(module);
        return fail(error, LW_ERROR_DRIVER, "dlopen", dlerror());
    }

    *out = module;
    return LW_OK;
}

static lw_status kernel_find(lw_driver_module *module, const char *name, lw_driver_kernel **kernel,
                             UNUSED lw_driver_limits *limits, lw_driver_error *error) {
    *kernel = dlsym(module->library, name);
    return *kernel ? LW_OK : fail(error, LW_ERROR_ARGUMENT, "dlsym", dlerror());
}

static lw_status launch(UNUSED lw_driver_stream *stream, lw_driver_kernel *kernel,
                        const lw_driver_launch *request, UNUSED lw_driver_error *error) {
    char *addresses[MAX_ARGUMENT_BYTES];
    const void *arguments[MAX_ARGUMENT_BYTES];
    for (uint32_t i = 0; i < request->argument_count; i++) {
        const lw_driver_argument *given = &request->arguments[i];
        addresses[i] = given->memory ? at(given->memory, given->offset) : NULL;
        arguments[i] = given->value ? given->value : &addresses[i];
    }

    pthread_mutex_lock(&turn);
    for (uint32_t group = 0; group < request->groups[0]; group++)
        ((kernel_function *)kernel)(arguments, group);
    pthread_mutex_unlock(&turn);
    return LW_OK;
}

// Every core of this ABI has room for the required slots.
void lw_plugin_init(lw_driver *driver) {
    static const lw_driver table = {
        .size = offsetof(lw_driver, launch) + sizeof table.launch,
        .abi = 1,
        .name = "tiny",
        .prelude = prelude,
        .device_count = device_count,
        .device_open = device_open,
        .device_close = device_close,
        .memory_allocate = memory_allocate,
        .memory_free = memory_free,
        .memory_write = memory_write,
        .memory_read = memory_read,
        .memory_copy = memory_copy,
        .memory_fill = memory_fill,
        .stream_create = stream_create,
        .stream_destroy = stream_destroy,
        .stream_synchronize = stream_synchronize,
        .stream_wait = stream_wait,
        .event_record = event_record,
        .event_destroy = event_destroy,
        .event_synchronize = event_synchronize,
        .event_elapsed = event_elapsed,
        .compile = compile,
        .module_load = module_load,
        .module_unload = module_unload,
        .kernel_find = kernel_find,
        .launch = launch,
    };
    memcpy(driver, &table, table.size);
}
