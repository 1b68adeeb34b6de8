#include "tests/array/formula/examples.h"

#include <string.h>

lw_array *evaluate(const char *formula) {
    lw_dtype point = lw_dtype_struct("point", 2, (lw_field[]){{"u", LW_INT8}, {"v", LW_INT8}});
    LW_AUTO(lw_array) *x = lw_from_host(device, LW_FLOAT32, 1, (int64_t[]){3}, (float[]){1, 4, 9});
    LW_AUTO(lw_array) *m =
        lw_from_host(device, LW_INT32, 2, (int64_t[]){2, 3}, (int32_t[]){1, 2, 3, 4, 5, 6});
    LW_AUTO(lw_array) *p = lw_from_host(device, point, 1, (int64_t[]){2}, (int8_t[]){1, 2, 3, 4});
    LW_AUTO(lw_array) *k =
        lw_from_host(device, LW_INT64, 1, (int64_t[]){5}, (int64_t[]){3, 0, 3, 1, 1});
    LW_AUTO(lw_array) *weak = lw_float(0.5);
    LW_AUTO(lw_array) *typed = lw_scalar(LW_INT8, &(int8_t){3});

    return lw_eval(device, formula, 6, (const char *[]){"x", "m", "p", "weak", "typed", "k"},
                   (lw_array *[]){x, m, p, weak, typed, k});
}

void check_examples(const example *examples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        LW_AUTO(lw_array) *result = evaluate(examples[i].formula);
        const char *found = describe(result);
        if (strcmp(found, examples[i].value) != 0)
            fail_msg("%s gives %s, not %s", examples[i].formula, found, examples[i].value);
    }
}

void check_mistakes(const mistake *mistakes, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_error(!evaluate(mistakes[i].formula), mistakes[i].status, mistakes[i].fragment);
}
