#include "kernels/cpu/tiling/direct.h"

#include "core/types/dtype.h"
#include "kernels/cpu/scratch.h"
#include "kernels/math/numbers.h"

#include <stdlib.h>

// A direct loop is written out several times, and one that is serial may not vectorise.
enum { MOST_BRIEF_INSTRUCTIONS = 20, MOST_LIGHT_CALLS = 4 };

enum { LAST_DIRECT_STAGE = 7, WORD_BYTES = 4 };

static bool is_per_element(const pass *p, const schedule *when, int32_t i) {
    return when->of[i].level == PER_ELEMENT || is_fold(&p->instructions[i]);
}

// A direct loop cannot go back to take a rare path.
static bool can_be_direct(const pass *p, int32_t i) {
    const instruction *in = &p->instructions[i];
    const lw_function *users = users_function(p->callees[i]);
    if (can_fault(in) || has_places(in)) return false;
    if (calls_elementary(p, i)) return !has_rare_path(p->callees[i].function, in->dtype);

    return !users || users->snippet->is_brief;
}

static bool fits_direct_loop(const pass *p, const schedule *when, int32_t stage) {
    int32_t count = 0;
    for (int32_t i = 0; i < p->instruction_count; i++) {
        if (when->of[i].stage != stage || !is_per_element(p, when, i)) continue;
        if (!can_be_direct(p, i)) return false;
        count++;
    }
    return count <= MOST_BRIEF_INSTRUCTIONS;
}

bool is_costly_stage(const pass *p, const schedule *when, int32_t stage) {
    for (int32_t i = 0; i < p->instruction_count; i++)
        if (when->of[i].stage == stage && is_per_element(p, when, i) && calls_elementary(p, i))
            return true;
    return false;
}

static bool is_brief_stage(const pass *p, const schedule *when, int32_t stage) {
    return fits_direct_loop(p, when, stage) && !is_costly_stage(p, when, stage);
}

// A choice might become a branch.
bool is_light(const pass *p, const schedule *when) {
    int32_t calls = 0;
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        const lw_function *function = callee_function(p->callees[i]);
        if (!is_per_element(p, when, i)) continue;
        if (dtype_of(in->dtype)->size < WORD_BYTES) return false;
        if (!function) continue;

        bool is_users = users_function(p->callees[i]) == function;
        if (!is_users && (!is_builtin(function) || function->rule == CHOICE)) return false;
        calls++;
    }
    return calls <= MOST_LIGHT_CALLS;
}

bool lies_downwards(const pass *p, const schedule *when, const nest_plan *planned) {
    const operand *leader = NULL;
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        if ((in->opcode != OP_LOAD && in->opcode != OP_STORE) || when->of[i].level != PER_ELEMENT)
            continue;

        const operand *of = &p->operands[in->subject];
        if (!leader || in->opcode == OP_STORE || operand_span(p, of) > operand_span(p, leader))
            leader = of;
    }

    int64_t pitch = leader ? llabs(leader->strides[planned->height_axis]) : 0;
    return pitch > 0 && pitch < llabs(leader->strides[planned->width_axis]);
}

static void choose_for_map(const pass *p, const schedule *when, nest_plan *out) {
    int32_t axis = out->height_axis;
    out->is_turned = axis >= 0 && (out->stack_axis < 0 || crossing_axis(p) < 0) &&
                     p->shape[axis] <= PIECE_LENGTH && out->tile_extents[axis] == p->shape[axis] &&
                     lies_downwards(p, when, out) && is_brief_stage(p, when, 0) &&
                     is_light(p, when);
    out->direct_stages = out->is_turned;
}

static bool has_commuting_reduces(const pass *p, const schedule *when, int32_t stage) {
    bool has_any = false;
    for (int32_t i = 0; i < p->instruction_count; i++) {
        if (p->instructions[i].opcode != OP_REDUCE || when->of[i].stage != stage) continue;
        if (!p->callees[i].op->commutes) return false;
        has_any = true;
    }
    return has_any;
}

// Only the laps of a long row have enough vectors to go side by side through a costly function.
static void choose_for_reduces(const pass *p, const schedule *when, nest_plan *out) {
    const bool has_long_laps = !out->is_across && out->in.extents[ALONG] >= out->segment;
    for (int32_t stage = 0; stage <= when->last_element_stage && stage <= LAST_DIRECT_STAGE;
         stage++)
        if (has_commuting_reduces(p, when, stage) && fits_direct_loop(p, when, stage) &&
            (has_long_laps || !is_costly_stage(p, when, stage)))
            out->direct_stages |= 1 << stage;

    out->is_turned = out->is_across && out->direct_stages && when->last_element_stage == 0 &&
                     out->in.axes[INNER] == 0 && lies_downwards(p, when, out) && is_light(p, when);
}

// So few rows side by side would each wait for their last total to come back from memory. Vectors
// win sooner where they have nothing left over, and later where the results lie along the rows.
static bool is_narrow(const pass *p, const schedule *when, const nest_plan *planned,
                      const dtype_info *type) {
    const int64_t rows = nest_full_width(p, planned), numbers = rows * type->size / type->alignment;
    if (rows > SERIAL_BAND || rows * type->size > LINE_BYTES) return false;

    return lies_downwards(p, when, planned) || numbers < (numbers % 4 ? 12 : 8);
}

static bool can_finish_directly(const pass *p, const schedule *when) {
    return when->scan_count > 0 && !when->needs_whole_rows && when->reduce_count == 0 &&
           when->last_element_stage == 1 && !p->instructions[find_opcode(p, OP_SCAN)].exclusive &&
           is_brief_stage(p, when, 1);
}

bool can_scan_directly(const pass *p, const schedule *when, const nest_plan *planned) {
    return planned->in.axes[ALONG] == 1 && can_finish_directly(p, when) &&
           is_brief_stage(p, when, 0);
}

// A long row of numbers of four bytes is quicker in vectors: see slots.h.
static void choose_for_scan(const pass *p, const schedule *when, nest_plan *out) {
    int32_t scan = find_opcode(p, OP_SCAN);
    const lw_operator *op = p->callees[scan].op;
    int64_t size = dtype_of(op->dtype)->size;
    if (!can_finish_directly(p, when)) return;

    bool has_short_rows = out->stack_axis < 0 && crossing_axis(p) < 0 &&
                          lies_downwards(p, when, out) && out->chunk <= out->segment;
    bool is_serial =
        !out->is_across || has_short_rows || is_narrow(p, when, out, dtype_of(op->dtype));
    bool has_words = !out->is_across && size == WORD_BYTES && op->is_predefined;
    if (is_brief_stage(p, when, 0) && !has_words && (!is_serial || is_light(p, when))) {
        out->direct_stages = BOTH_STAGES;
        out->is_turned = out->is_across && is_serial;
    } else if (!out->is_across) {
        out->direct_stages = SECOND_STAGE;
    }
}

void adapt_direct_loops_to_relay(nest_plan *planned) {
    if (!planned->is_across) planned->direct_stages &= SECOND_STAGE;
}

void choose_direct_loops(const pass *p, const schedule *when, nest_plan *planned) {
    planned->direct_stages = 0;
    planned->is_turned = false;
    if (!nest_is_large(planned) || (p->folded && planned->in.axes[ALONG] > 1)) return;

    if (!p->folded)
        choose_for_map(p, when, planned);
    else if (when->scan_count > 0)
        choose_for_scan(p, when, planned);
    else
        choose_for_reduces(p, when, planned);
}
