// Checks of the vendor's handles, which go out and come back in, and of the vendor's dialect.
#include "tools/check/check.h"

#include <stdio.h>
#include <string.h>

// A kernel that stores VALUE, in each dialect that this program knows.
static const struct {
    const char *backend;
    const char *source;
} dialects[] = {
    {"cuda", "extern \"C\" __global__ void store(int *x) { *x = VALUE; }"},
    {"opencl", "kernel void store(global int *x) { *x = VALUE; }"},
    {"host", "void store(void *const *arguments, unsigned long first, unsigned long end) {\n"
             "    **(int **)arguments[0] = VALUE;\n"
             "}"},
};

typedef struct backend_name {
    char text[64];
} backend_name;

static backend_name backend_of(const lw_device *device) {
    const char *name = lw_device_name(device);
    backend_name backend;
    (void)snprintf(backend.text, sizeof backend.text, "%.*s", (int)strcspn(name, ":"), name);
    return backend;
}

verdict check_native_context(lw_device *device, UNUSED lw_stream *stream) {
    void *context = NULL;
    void *id = NULL;
    MAY(lw_device_native(device, &context, &id));

    backend_name backend = backend_of(device);
    LW_AUTO(lw_device) *adopted = lw_device_from_native(backend.text, context, id);
    MAY(made(adopted));
    if (lw_device_equal(adopted, device)) return PASSED;
    return fail("expected the device of the context and saw another, %s", lw_device_name(adopted));
}

verdict check_native_streams(lw_device *device, UNUSED lw_stream *stream) {
    LW_AUTO(lw_stream) *owner = lw_stream_create(device);
    void *native = NULL;
    MAY(lw_stream_native(owner, &native));

    LW_AUTO(lw_stream) *adopted = lw_stream_from_native(device, native);
    MAY(made(adopted));
    STEP(check_copies(device, adopted));

    void *again = NULL;
    MUST(lw_stream_native(adopted, &again));
    if (again != native) return fail("expected the stream %p and saw %p", native, again);

    LW_AUTO(lw_event) *event = lw_event_record(adopted);
    MAY(lw_event_native(event, &native));
    return native ? PASSED : fail("expected an event's handle and saw NULL");
}

verdict check_native_memory(lw_device *device, lw_stream *stream) {
    static const uint8_t bytes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    LW_AUTO(lw_buffer) *owner = lw_buffer_create(device, sizeof bytes);
    MUST(lw_buffer_write(owner, 0, bytes, sizeof bytes, stream));

    void *memory = NULL;
    uint64_t offset = 0;
    MAY(lw_buffer_native(owner, &memory, &offset));

    LW_AUTO(lw_buffer) *part = lw_buffer_from_native(device, memory, offset + 3, 7, NULL, NULL);
    MUST(made(part));
    return expect_buffer("the borrowed range", bytes + 3, part, stream);
}

static verdict build_store(lw_device *device, lw_program **program) {
    const char *option = "-DVALUE=42";
    backend_name backend = backend_of(device);
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        if (strcmp(dialects[i].backend, backend.text) != 0) continue;

        *program =
            lw_program_create_native(device, "store", dialects[i].source,
                                     LW_OPTIONS(lw_program_options, .compiler_option_count = 1,
                                                .compiler_options = &option));
        MUST(made(*program));
        return PASSED;
    }
    return skip("the dialect of backend \"%s\" is not known here", backend.text);
}

static verdict expect_store(lw_kernel *store, lw_device *device, lw_stream *stream) {
    LW_AUTO(lw_buffer) *x = lw_buffer_create(device, sizeof(int32_t));
    MUST(lw_buffer_write(x, 0, &(int32_t){0}, sizeof(int32_t), stream));

    lw_grid one_thread = {.size = sizeof one_thread, .groups = {1}, .group_size = {1}};
    MUST(lw_kernel_launch(store, stream, &one_thread, 1, &LW_BUFFER(x, 0)));
    return expect_buffer("the stored int", (const uint8_t *)&(int32_t){42}, x, stream);
}

verdict check_native_programs(lw_device *device, lw_stream *stream) {
    LW_AUTO(lw_program) *built = NULL;
    STEP(build_store(device, &built));

    const void *binary = NULL;
    uint64_t size = 0;
    MUST(lw_program_binary(built, &binary, &size));
    LW_AUTO(lw_program) *loaded = lw_program_load(device, binary, size, NULL);
    MUST(made(loaded));

    LW_AUTO(lw_kernel) *absent = lw_program_kernel(loaded, "absent", "int32_t *x");
    lw_status status = made(absent);
    if (status != LW_ERROR_ARGUMENT)
        return fail("expected LW_ERROR_ARGUMENT for a missing kernel and saw status %d", status);

    LW_AUTO(lw_kernel) *store = lw_program_kernel(loaded, "store", "int32_t *x");
    return expect_store(store, device, stream);
}

verdict check_native_kernels(lw_device *device, lw_stream *stream) {
    LW_AUTO(lw_program) *program = NULL;
    STEP(build_store(device, &program));

    LW_AUTO(lw_kernel) *store = lw_program_kernel(program, "store", "int32_t *x");
    void *native = NULL;
    MAY(lw_kernel_native(store, &native));

    LW_AUTO(lw_kernel) *wrapped = lw_kernel_from_native(device, native, "int32_t *x", NULL);
    MAY(made(wrapped));
    return expect_store(wrapped, device, stream);
}
