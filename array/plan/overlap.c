#include "array/plan/overlap.h"

#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

// Slices of one array are told apart in a step or two for each axis.
enum { SEARCH_BUDGET = 32 };

// A term that the slack covers without gaps says nothing more than a larger slack does. Folding any
// other into it errs on the safe side.
static void fold_shortest(overlap_test *test) {
    test->slack += test->terms[0].stride * test->terms[0].most;
    memmove(test->terms, test->terms + 1, (size_t)--test->term_count * sizeof *test->terms);
}

static void add_term(overlap_test *test, int64_t stride, int64_t most) {
    if (stride == 0 || most <= 0) return;
    if (test->term_count == MAX_TERMS) fold_shortest(test);

    int32_t at = 0;
    while (at < test->term_count && test->terms[at].stride < stride) at++;
    if (at == test->term_count || test->terms[at].stride != stride) {
        memmove(test->terms + at + 1, test->terms + at,
                (size_t)(test->term_count++ - at) * sizeof *test->terms);
        test->terms[at].stride = stride;
        test->terms[at].most = 0;
    }
    test->terms[at].most += most;
}

// Adds the region's axes as terms, and gives the bytes that it reaches.
static byte_range add_region(overlap_test *test, const region *added) {
    byte_range reached = {0, dtype_of(added->dtype)->size - 1};
    test->slack += reached.after;

    for (int32_t axis = 0; axis <= added->ndim; axis++) {
        int64_t stride = axis < added->ndim ? added->strides[axis] : added->row.step;
        int64_t most = (axis < added->ndim ? added->shape[axis] : added->row.length) - 1;
        if (most > 0) *(stride < 0 ? &reached.before : &reached.after) += llabs(stride) * most;
        add_term(test, llabs(stride), most);
    }
    return reached;
}

void overlap_test_init(const region *a, const region *b, overlap_test *out) {
    out->slack = out->term_count = 0;
    int64_t first_of_a = a->offset - add_region(out, a).before;
    int64_t last_of_b = b->offset + add_region(out, b).after;

    out->distance = last_of_b - first_of_a;
    while (out->term_count > 0 && out->terms[0].stride <= out->slack + 1) fold_shortest(out);
}

// Whether the first `count` terms and the slack may add up to `wanted`.
static bool may_add_up(const overlap_test *test, int32_t count, int64_t wanted, int32_t *budget) {
    if (wanted < 0) return false;
    if (count == 0) return wanted <= test->slack;

    int64_t rest = test->slack;
    for (int32_t i = 0; i < count - 1; i++) rest += test->terms[i].stride * test->terms[i].most;

    int64_t stride = test->terms[count - 1].stride, most = test->terms[count - 1].most;
    for (int64_t taken = wanted / stride < most ? wanted / stride : most;
         taken >= 0 && wanted - taken * stride <= rest; taken--)
        if (--*budget < 0 || may_add_up(test, count - 1, wanted - taken * stride, budget))
            return true;
    return false;
}

bool may_overlap(const overlap_test *test, int64_t shift) {
    return may_add_up(test, test->term_count, test->distance + shift, &(int32_t){SEARCH_BUDGET});
}
