// Handles of different kinds keep each other alive, whichever is released first.
#include "tests/support/harness.h"

enum { HANDLE_KINDS = 4, ORDERS = 24 };

static const char source[] = "lw_kernel void advance(int32_t *x) { x[0] += 1; }";

static void count(void *releases) {
    ++*(int *)releases;
}

// Reads `order` as a permutation, in the factorial number system.
static void release_in_order(int order) {
    static int32_t elements[4];
    int releases = 0;

    lw_device *opened = lw_device_open(NULL);
    lw_buffer *buffer = lw_buffer_wrap_host(opened, elements, sizeof elements, count, &releases);
    lw_array *array = lw_array_from_buffer(opened, LW_INT32, 1, (int64_t[]){4}, NULL, buffer, 0);
    lw_program *program = lw_program_create(opened, "advance", source, NULL);
    lw_kernel *kernel = lw_program_kernel(program, "advance", NULL);
    lw_program_release(program);
    lw_buffer_release(lw_buffer_create(opened, 4096));

    assert_ok(lw_kernel_apply(kernel, &(lw_grid){sizeof(lw_grid), 1, {1}, {1}}, 1, &array));
    assert_int_equal(elements[0], order + 1);

    int left[HANDLE_KINDS] = {0, 1, 2, 3};
    for (int kinds = HANDLE_KINDS; kinds > 0; order /= kinds--) {
        switch (left[order % kinds]) {
        case 0: lw_device_release(opened); break;
        case 1: lw_buffer_release(buffer); break;
        case 2: lw_array_release(array); break;
        default: lw_kernel_release(kernel); break;
        }
        left[order % kinds] = left[kinds - 1];
    }
    assert_int_equal(releases, 1);
}

TEST(a_device_a_buffer_an_array_and_a_kernel_are_released_in_any_order) {
    // A GPU takes long to open, and so stays open. Any other device is closed by each order.
    LW_AUTO(lw_device) *kept = lw_device_open(NULL);
    int64_t is_gpu = 0;
    assert_ok(lw_device_property(kept, "gpu", &is_gpu));
    if (!is_gpu) {
        lw_device_release(kept);
        kept = NULL;
    }

    for (int order = 0; order < ORDERS; order++) release_in_order(order);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
