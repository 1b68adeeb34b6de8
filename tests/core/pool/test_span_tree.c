#include "core/pool/span_tree.h"
#include "tests/support/harness.h"

enum { COUNT = 200, ROUNDS = 5000 };

static uint64_t draw(uint64_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % limit;
}

// Few offsets and handles, so that spans repeat, touch, nest and are empty.
static span any_span(void) {
    static const char handles[2];
    uint64_t first = draw(100);
    return (span){draw(2) ? NULL : &handles[draw(2)], first, first + draw(draw(8) ? 4 : 60)};
}

static int depth_of(const span_node *tree) {
    if (!tree) return 0;

    int before = depth_of(tree->before);
    int after = depth_of(tree->after);
    return 1 + (before > after ? before : after);
}

TEST(a_search_finds_each_overlap_once_as_members_come_and_go) {
    span_node nodes[COUNT];
    bool is_member[COUNT] = {false};
    span_node *tree = NULL;

    for (int round = 0; round < ROUNDS; round++) {
        uint64_t i = draw(COUNT);
        if (!is_member[i]) nodes[i] = (span_node){any_span()};
        tree = is_member[i] ? span_tree_remove(tree, &nodes[i]) : span_tree_add(tree, &nodes[i]);
        is_member[i] = !is_member[i];

        span wanted = any_span();
        int times_found[COUNT] = {0};
        for (const span_node *each = NULL; (each = span_tree_next(tree, wanted, each));)
            times_found[each - nodes]++;
        for (int k = 0; k < COUNT; k++)
            assert_int_equal(times_found[k],
                             is_member[k] && spans_overlap(nodes[k].covers, wanted));
    }
}

TEST(spans_that_come_in_order_make_a_shallow_tree) {
    static span_node nodes[10000];
    span_node *tree = NULL;
    for (uint64_t i = 0; i < COUNT_OF(nodes); i++) {
        nodes[i].covers = (span){NULL, i, i + 1};
        tree = span_tree_add(tree, &nodes[i]);
    }
    assert_in_range(depth_of(tree), 14, 80);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
