#include "tests/support/arrays.h"

#include <stdlib.h>
#include <string.h>

typedef struct kept {
    struct kept *next;
    lw_array *array;
    lw_operator *op;
    max_align_t memory[];
} kept;

static kept *all_kept;

static kept *add_kept(size_t bytes) {
    kept *added = calloc(1, sizeof *added + bytes);
    if (!added) abort();

    added->next = all_kept;
    return all_kept = added;
}

int release_kept(__attribute__((unused)) void **state) {
    while (all_kept) {
        kept *done = all_kept;
        all_kept = done->next;
        lw_array_release(done->array);
        lw_operator_release(done->op);
        free(done);
    }
    return 0;
}

lw_array *keep_checked(lw_array *array, const char *file, int line) {
    check_succeeded(array != NULL, file, line);
    return add_kept(0)->array = array;
}

lw_operator *keep_operator(const char *name, lw_dtype dtype) {
    lw_operator *op = lw_operator_find(name, dtype);
    assert_made(op);
    return add_kept(0)->op = op;
}

void *scratch(int64_t count, size_t size) {
    return add_kept((size_t)count * size)->memory;
}

lw_array *vector_of(lw_dtype dtype, int64_t count, const void *elements) {
    return keep(lw_from_host(device, dtype, 1, &count, elements));
}

lw_array *counting(int32_t ndim, const int64_t *shape) {
    lw_array *made = keep(lw_empty(device, LW_INT32, ndim, shape));
    int64_t count = lw_array_size(made);
    int32_t *elements = scratch(count, sizeof *elements);
    for (int32_t i = 0; i < count; i++) elements[i] = i;

    assert_ok(lw_array_write(made, elements, (uint64_t)count * sizeof *elements));
    return made;
}

static uint64_t random_state = 1;

void restart_random_words(void) {
    random_state = 1;
}

uint32_t *random_words(int64_t count) {
    uint32_t *words = scratch(count, sizeof *words);
    for (int64_t i = 0; i < count; i++) {
        random_state = random_state * 6364136223846793005U + 1442695040888963407U;
        words[i] = (uint32_t)(random_state >> 32) | 1;
    }
    return words;
}

bool plan_has(lw_array *array, const char *words) {
    char *plan = lw_explain_source(1, &array);
    assert_made(plan);

    bool has_them = plan && strstr(plan, words);
    lw_string_release(plan);
    return has_them;
}

lw_array *formula(const char *text, lw_array *x, lw_array *y) {
    return keep(lw_eval(device, text, y ? 2 : 1, (const char *[]){"x", "y"}, (lw_array *[]){x, y}));
}

static size_t bytes_of(lw_array *array) {
    return (size_t)(lw_array_size(array) * lw_dtype_size(lw_array_dtype(array)));
}

void *elements_of(lw_array *array) {
    void *elements = scratch(1, bytes_of(array));
    assert_ok(lw_array_read(array, elements, bytes_of(array)));
    return elements;
}

void check_elements(lw_array *array, const void *expected, size_t bytes, const char *file,
                    int line) {
    unsigned char *elements = malloc(bytes + 1);
    if (!elements) abort();
    check_succeeded(lw_array_read(array, elements, bytes) == LW_OK, file, line);

    size_t at = memcmp(elements, expected, bytes) == 0 ? bytes : 0;
    while (at < bytes && elements[at] == ((const unsigned char *)expected)[at]) at++;
    if (at < bytes) {
        size_t size = (size_t)lw_dtype_size(lw_array_dtype(array));
        print_error("element %zu of %zu differs: byte %zu is 0x%02x, not 0x%02x\n", at / size,
                    bytes / size, at % size, elements[at], ((const unsigned char *)expected)[at]);
    }

    free(elements);
    if (at < bytes) _fail(file, line);
}

void check_shape(lw_array *array, int32_t ndim, const int64_t *shape, const char *file, int line) {
    _assert_int_equal((uintmax_t)lw_array_ndim(array), (uintmax_t)ndim, file, line);
    _assert_memory_equal(lw_array_shape(array), shape, (size_t)ndim * sizeof *shape, file, line);
}

bool is_real_gpu(void) {
    return property("gpu") && !has_tiny_tiles();
}

affine compose(affine first, affine then) {
    return (affine){first.a * then.a, first.b * then.a + then.b};
}

lw_dtype affine_dtype(void) {
    return lw_dtype_struct("affine", 2, (lw_field[]){{"a", LW_UINT32}, {"b", LW_UINT32}});
}

lw_operator *affine_operator(void) {
    need_compiler();

    const char *source = "affine compose(affine first, affine then) {\n"
                         "    affine both = {first.a * then.a, first.b * then.a + then.b};\n"
                         "    return both;\n"
                         "}\n";
    LW_AUTO(lw_function) *function =
        lw_function_create("compose", source, LIST(lw_dtype, affine_dtype()));
    lw_operator *op = lw_operator_create(function, &(affine){1, 0}, 0);
    assert_made(op);
    return add_kept(0)->op = op;
}
