// Passes for tests that build them by hand. All that these calls give lives until the end of the
// test, which must be defined with PASS_TEST.
#ifndef LANEWISE_TESTS_KERNELS_GPU_PASSES_H
#define LANEWISE_TESTS_KERNELS_GPU_PASSES_H

#include "kernels/ir/pass.h"
#include "tests/support/harness.h"

#define PASS_TEST(name) FIXTURE_TEST(name, NULL, release_passes)
int release_passes(void **state);

pass *pass_over(int32_t ndim, const int64_t *shape, axis_set folded);

// Zeroed memory for `count` elements.
void *host_elements(int64_t count, lw_dtype dtype);

// Floats of both signs and many magnitudes, whose sum shows its order. The same on every run.
float *uneven_floats(int64_t count);

// An operand in a new buffer, which moves along `axes` in C order and holds `elements`, or zeros
// for NULL. With `padding`, so many unused elements come before it and after each run of an axis.
operand new_operand(const pass *p, axis_set axes, lw_dtype dtype, int64_t padding,
                    const void *elements);

// The elements of such an operand in C order. `shaped` has the shape that its pass was given.
void *operand_elements(const pass *shaped, axis_set axes, const operand *of);

value int32_scalar(pass *p, int32_t given);

// A built-in function of two values of one type.
value call_binary(pass *p, builtin which, value a, value b);

// Plans the pass and runs it, or gives false if it cannot run.
bool try_pass(pass *p);

#endif
