// Multiplying two operands costs a product for each combination of their labels' indices. For a few
// operands the cheapest order is found exactly, and for more by one greedy step at a time.
#include "array/ops/einsum/order.h"

#include <math.h>

// The exact search takes 3^count steps.
enum { MOST_SEARCHED = 8 };

// Exactly

// Bit i stands for operand i.
typedef uint32_t group;

// The best way to multiply a group of operands.
typedef struct way {
    label_set labels; // Of the product, after the sums that need no other operand.
    double cost;
    group part; // Its product and that of the rest are multiplied last.
} way;

static bool is_single(group members) {
    return (members & (members - 1)) == 0;
}

static label_set labels_of(const label_set *operands, group members) {
    label_set all = 0;
    for (; members; members &= members - 1) all |= operands[__builtin_ctz(members)];
    return all;
}

// Needs the ways of all smaller groups.
static void split_best(const equation *e, way *ways, group members) {
    way *own = &ways[members];
    for (group part = (members - 1) & members; part > members - part; part = (part - 1) & members) {
        const way *a = &ways[part], *b = &ways[members - part];
        double cost = a->cost + b->cost + size_of_labels(e, a->labels | b->labels);
        if (own->part && cost >= own->cost) continue;

        own->cost = cost;
        own->part = part;
    }
}

static operand_pair first_of_best_order(const equation *e, int32_t count,
                                        const label_set *operands) {
    way ways[1 << MOST_SEARCHED];
    group all = (1U << count) - 1;
    for (group members = 0; members <= all; members++) {
        label_set needed = set_of_labels(&e->result) | labels_of(operands, all - members);
        ways[members] = (way){labels_of(operands, members) & needed};
        if (!is_single(members)) split_best(e, ways, members);
    }

    for (group members = all;;) {
        group part = ways[members].part, rest = members - part;
        if (is_single(part) && is_single(rest))
            return (operand_pair){__builtin_ctz(rest), __builtin_ctz(part)};
        members = is_single(rest) ? part : rest;
    }
}

// Greedily

// Takes the pair whose product grows least beyond the two. Those that share a label come first.
static operand_pair most_shrinking(const equation *e, int32_t count, const label_set *operands) {
    label_set once = 0, twice = 0, thrice = 0;
    for (int32_t i = 0; i < count; i++) {
        thrice |= twice & operands[i];
        twice |= once & operands[i];
        once |= operands[i];
    }

    operand_pair best = {0, 1};
    double least = INFINITY;
    label_set always_needed = set_of_labels(&e->result) | thrice;
    for (int32_t second = 1; second < count; second++) {
        for (int32_t first = 0; first < second; first++) {
            label_set a = operands[first], b = operands[second];
            if (twice && !(a & b)) continue;

            label_set kept = (a | b) & (always_needed | (twice & (a ^ b)));
            double growth = size_of_labels(e, kept) - size_of_labels(e, a) - size_of_labels(e, b);
            if (growth >= least) continue;

            least = growth;
            best = (operand_pair){first, second};
        }
    }
    return best;
}

operand_pair choose_pair(const equation *e, int32_t count, const label_set *operands) {
    if (count <= 2) return (operand_pair){0, 1};

    return (count <= MOST_SEARCHED ? first_of_best_order : most_shrinking)(e, count, operands);
}
