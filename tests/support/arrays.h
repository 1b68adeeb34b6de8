// Arrays for tests: short ways to make, read and compare them. All that these calls give lives
// until the end of the test, which must be defined with ARRAY_TEST.
#ifndef LANEWISE_TESTS_ARRAYS_H
#define LANEWISE_TESTS_ARRAYS_H

#include "tests/support/harness.h"

#define ARRAY_TEST(name) FIXTURE_TEST(name, NULL, release_kept)
int release_kept(void **state);

// Checks that a call made its array, and takes it over.
#define keep(call) keep_checked(call, __FILE__, __LINE__)
lw_array *keep_checked(lw_array *array, const char *file, int line);

// A predefined operator.
lw_operator *keep_operator(const char *name, lw_dtype dtype);

// Zeroed memory for `count` elements.
void *scratch(int64_t count, size_t size);

// A count and a list, as calls take them.
#define LIST(type, ...) (int32_t) COUNT_OF(((type[]){__VA_ARGS__})), ((type[]){__VA_ARGS__})
#define SHAPE(...) LIST(int64_t, __VA_ARGS__)
#define AXES(...) LIST(int32_t, __VA_ARGS__)
#define ARRAYS(...) LIST(lw_array *, __VA_ARGS__)
#define ALL_AXES LW_ALL_AXES, NULL

// A 1-d array of these elements.
#define VECTOR(dtype, type, ...) vector_of(dtype, LIST(type, __VA_ARGS__))
#define INT32S(...) VECTOR(LW_INT32, int32_t, __VA_ARGS__)
#define FLOAT32S(...) VECTOR(LW_FLOAT32, float, __VA_ARGS__)
lw_array *vector_of(lw_dtype dtype, int64_t count, const void *elements);

// 0, 1, 2 and so on as int32; and odd random uint32 words, the same on every run.
lw_array *counting(int32_t ndim, const int64_t *shape);
uint32_t *random_words(int64_t count);
void restart_random_words(void);

// The value of a formula in x and y, of which y may be NULL.
lw_array *formula(const char *text, lw_array *x, lw_array *y);

// Whether lw_explain says these words of the array.
bool plan_has(lw_array *array, const char *words);

// The array's elements in C order.
void *elements_of(lw_array *array);

// Elements are compared bit for bit.
#define assert_elements(array, type, ...)                                                          \
    check_elements(array, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), __FILE__, __LINE__)
#define assert_elements_at(array, expected, bytes)                                                 \
    check_elements(array, expected, bytes, __FILE__, __LINE__)
#define assert_shape(array, ...) check_shape(array, SHAPE(__VA_ARGS__), __FILE__, __LINE__)
void check_elements(lw_array *array, const void *expected, size_t bytes, const char *file,
                    int line);
void check_shape(lw_array *array, int32_t ndim, const int64_t *shape, const char *file, int line);

// Whether the device has real lanes and tuned tiles, which only large sizes fill.
bool is_real_gpu(void);

// x -> a * x + b over wrapping integers. Composing such maps is exact and does not commute, so a
// result shows any element that is lost, repeated or out of order.
typedef struct affine {
    uint32_t a, b;
} affine;

affine compose(affine first, affine then);
lw_dtype affine_dtype(void);
lw_operator *affine_operator(void);

#endif
