#include "kernels/cpu/emit/box_code.h"

#include "kernels/cpu/emit/traffic.h"
#include "kernels/cpu/scratch.h"
#include "kernels/ir/sizes.h"
#include "kernels/math/numbers.h"

// The vectors that go side by side in a loop with an elementary function.
enum { PACE = 4 };

enum { LARGEST_WAITING_ELEMENT = 32 };

// The loop of a straight store is written out twice.
enum { MOST_STRAIGHT_MOVES = 24, LARGEST_STRAIGHT_ELEMENT = 16 };

bool is_guessed(const box_code *here, const move *m) {
    const lw_function *function = here->pass->callees[m->owner].function;
    return m->kind == COMPUTE && function && here->varies[m->owner] &&
           has_rare_path(function, instruction_of(here, m->owner)->dtype);
}

// The results that replace their inputs wait on the stack, until a guess is known to be right.
static bool is_too_large_to_wait(const box_code *here, const move *m) {
    return is_of(here, m, OP_STORE) && access_of(here, m->owner)->is_in_place &&
           size_of(here, m->owner) > LARGEST_WAITING_ELEMENT;
}

// A wrong guess must reach no function that could fault or run on.
static bool can_guess(const box_code *here) {
    bool has_guess = false;
    EACH_MOVE (m, here) {
        const lw_function *function = here->pass->callees[m->owner].function;
        if (m->kind == COMPUTE && function && function->snippet) return false;
        if (is_too_large_to_wait(here, m)) return false;

        has_guess |= is_guessed(here, m);
    }
    return has_guess;
}

bool waits_in_strip(const box_code *here, const move *m) {
    if (is_of(here, m, OP_SCATTER)) return true;
    if (!is_of(here, m, OP_STORE)) return false;

    return is_streamed(here, m) || (here->guesses && access_of(here, m->owner)->is_in_place);
}

static bool move_varies(const box_code *here, const move *m) {
    const instruction *in = instruction_of(here, m->owner);
    if (m->site == IN_SCALARS || m->site == IN_IDENTITY) return false;
    if (m->site == IN_ROWS) return here->variant->is_across && !here->is_serial;
    if (m->site != IN_OPERAND) return true;

    bool varies = has_operand(in) && (here->is_serial || access_of(here, m->owner)->step != 0);
    for (int k = 0; k < in->count; k++) varies |= here->varies[in->inputs[k]];
    return varies;
}

static int choose_pace(const box_code *here) {
    int widest = 0;
    EACH_MOVE (m, here)
        if (m->kind == COMPUTE && calls_elementary(here->pass, m->owner) && here->varies[m->owner])
            widest = (int)most(widest, size_of(here, m->owner));
    return here->variant->has_long_loops && (widest == 4 || widest == 8) ? widest / PACE : 0;
}

// Two kinds of direct loop gain by it: one that scans many rows side by side, a position at a time,
// and one that finishes the scan of a single row, if its pieces are whole cache lines.
static bool can_go_straight(const box_code *here, const move *m) {
    const int size = size_of(here, m->owner);
    if (!is_streamed(here, m) || LARGEST_STRAIGHT_ELEMENT % size) return false;
    if (!here->is_direct) return !is_sent_later(here->program, m->owner);

    if (scans_directly(here->program)) return !here->is_serial && !here->variant->is_jammed;

    return here->when->scan_count > 0 && PIECE_LENGTH * size % LINE_BYTES == 0;
}

// Nothing else may wait for the end of a strip.
static const move *find_straight_store(const box_code *here) {
    if (here->level != PER_ELEMENT || !here->variant->has_long_loops || here->guesses ||
        here->pace_bytes || here->end - here->moves > MOST_STRAIGHT_MOVES ||
        here->variant->can_fault || calls_loops(here->pass))
        return NULL;

    const move *found = NULL;
    EACH_MOVE (m, here) {
        if (!waits_in_strip(here, m)) continue;
        if (found || !can_go_straight(here, m)) return NULL;

        found = m;
    }
    return found;
}

void shape_loops(box_code *here) {
    EACH_MOVE (m, here)
        if (m->kind != WRITE) here->varies[m->owner] = move_varies(here, m);

    here->guesses = can_guess(here);
    here->pace_bytes = choose_pace(here);
    here->has_strips =
        here->guesses || here->pace_bytes || (here->is_busiest && has_cursors(here->variant));
    EACH_MOVE (m, here) here->has_strips |= waits_in_strip(here, m);
    here->straight = find_straight_store(here);
}
