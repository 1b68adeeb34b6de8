#include "tests/kernels/gpu/passes.h"

#include "core/device/stream.h"
#include "core/types/dtype.h"
#include "kernels/launch/script.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KEPT = 4096 };

static struct {
    pass *pass;
    lw_buffer *buffer;
    void *memory;
} kept[MAX_KEPT];
static int kept_count;

// What the passes of a test share.
static script memory;
static lw_buffer *buffers[MAX_KEPT];
static int32_t scalars[MAX_KEPT];
static int scalar_count;

static int next_kept(void) {
    assert_true(kept_count < MAX_KEPT);
    return kept_count++;
}

int release_passes(__attribute__((unused)) void **state) {
    for (int i = 0; i < kept_count; i++) {
        pass_release(kept[i].pass);
        lw_buffer_release(kept[i].buffer);
        free(kept[i].memory);
    }
    memset(kept, 0, sizeof kept);
    script_free(&memory);
    memory = (script){0};
    kept_count = scalar_count = 0;
    return 0;
}

pass *pass_over(int32_t ndim, const int64_t *shape, axis_set folded) {
    pass *p = kept[next_kept()].pass = pass_create();
    if (!p) abort();

    p->ndim = ndim;
    p->folded = folded;
    memcpy(p->shape, shape, (size_t)ndim * sizeof *shape);
    return p;
}

void *host_elements(int64_t count, lw_dtype dtype) {
    return kept[next_kept()].memory = calloc((size_t)count, (size_t)dtype_of(dtype)->size);
}

float *uneven_floats(int64_t count) {
    float *elements = host_elements(count, LW_FLOAT32);
    uint32_t word = 1;
    for (int64_t i = 0; i < count; i++) {
        word = word * 1664525 + 1013904223;
        elements[i] = ldexpf((float)(int32_t)word, -31 - (int)(word >> 8 & 7));
    }
    return elements;
}

static int64_t count_elements(const pass *p, axis_set axes) {
    int64_t count = 1;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (has_axis(axes, axis)) count *= p->shape[axis];
    return count;
}

static int64_t offset_of(const pass *p, axis_set axes, const operand *of, int64_t number) {
    int64_t offset = of->offset;
    for (int32_t axis = p->ndim - 1; axis >= 0; axis--) {
        if (!has_axis(axes, axis)) continue;

        offset += number % p->shape[axis] * of->strides[axis];
        number /= p->shape[axis];
    }
    return offset;
}

operand new_operand(const pass *p, axis_set axes, lw_dtype dtype, int64_t padding,
                    const void *elements) {
    int64_t size = dtype_of(dtype)->size;
    operand out = {.use = NO_USE, .dtype = dtype, .offset = padding * size};
    int64_t bytes = size;
    for (int32_t axis = p->ndim - 1; axis >= 0; axis--) {
        if (!has_axis(axes, axis)) continue;

        out.strides[axis] = bytes;
        bytes = bytes * p->shape[axis] + padding * size;
    }
    bytes += out.offset;

    char *image = host_elements(bytes, LW_UINT8);
    for (int64_t i = 0; elements && i < count_elements(p, axes); i++)
        memcpy(image + offset_of(p, axes, &out, i), (const char *)elements + i * size,
               (size_t)size);

    if (!memory.device) script_init(device, NULL, &memory);
    assert_ok(add_new_slot(&memory.slots, bytes, &out.slot));
    out.skew = memory.slots.pool_skew;

    buffers[out.slot] = kept[next_kept()].buffer = lw_buffer_create(device, (uint64_t)bytes);
    assert_ok(lw_buffer_write(buffers[out.slot], 0, image, (uint64_t)bytes, stream_of(device)));
    return out;
}

void *operand_elements(const pass *shaped, axis_set axes, const operand *of) {
    int64_t size = dtype_of(of->dtype)->size;
    int64_t count = count_elements(shaped, axes);
    int64_t bytes = offset_of(shaped, axes, of, count - 1) + size;
    char *image = host_elements(bytes, LW_UINT8);
    assert_ok(lw_buffer_read(buffers[of->slot], 0, image, (uint64_t)bytes, stream_of(device)));

    char *elements = host_elements(count, of->dtype);
    for (int64_t i = 0; i < count; i++)
        memcpy(elements + i * size, image + offset_of(shaped, axes, of, i), (size_t)size);
    return elements;
}

value call_binary(pass *p, builtin which, value a, value b) {
    return pass_call(p, builtin_function(which), p->instructions[a].dtype, 2, (value[]){a, b});
}

value int32_scalar(pass *p, int32_t given) {
    assert_true(scalar_count < MAX_KEPT);
    scalars[scalar_count] = given;
    return pass_scalar(p, LW_INT32, scalar_count++ * (int32_t)sizeof given);
}

bool try_pass(pass *p) {
    bool can_run = false;
    bindings given = {buffers, .scalars = (const uint8_t *)scalars};
    assert_ok(run_pass(&memory, p, &given, &can_run));
    return can_run;
}
