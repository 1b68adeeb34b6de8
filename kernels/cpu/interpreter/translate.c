// Makes the routine of a pass.
#include "kernels/cpu/interpreter/interpreter.h"

#include "core/base/error.h"
#include "core/types/dtype.h"
#include "kernels/cpu/emit/program.h"
#include "kernels/cpu/interpreter/routine.h"
#include "kernels/cpu/scratch.h"
#include "kernels/ir/sizes.h"
#include "kernels/ir/truths.h"

#include <stdlib.h>
#include <string.h>

// The registers of a block should fit the nearest cache, beside what the block reads and writes.
enum { LONGEST_BLOCK = 1024, NEAR_BYTES = 24 << 10 };

// Steps

static action action_of_call(const pass *p, value i) {
    const instruction *in = &p->instructions[i];
    const lw_function *function = p->callees[i].function;
    if (function == builtin_function(BUILTIN_where)) return CHOOSE;
    if (function == builtin_function(BUILTIN_copy) && in->dtype >= END_OF_NUMBERS) return KEEP;

    for (int k = 0; k < in->count; k++)
        if (p->instructions[in->inputs[k]].opcode == OP_WHOLE) return CALL_WITH_ROWS;
    return CALL;
}

static action action_of(const pass *p, const move *m) {
    if (m->site != IN_OPERAND) return m->kind == READ ? FETCH : PUT;

    switch (p->instructions[m->owner].opcode) {
    case OP_INDEX: return COUNT;
    case OP_LOAD: return FETCH;
    case OP_GATHER: return GATHER;
    case OP_ZIP: return ZIP;
    case OP_FIELD: return TAKE_FIELD;
    case OP_CHECK: return CHECK;
    case OP_STORE: return PUT;
    case OP_SCATTER: return SCATTER;
    default: return action_of_call(p, m->owner);
    }
}

static step step_of(const nest_program *in, const move *m) {
    const instruction *own = &in->pass->instructions[m->owner];
    step made = {(uint8_t)action_of(in->pass, m), m->site, .owner = m->owner, .moved = m->moved};

    made.has_view = m->site != IN_OPERAND || has_operand(own);
    made.has_bools = m->kind != WRITE && m->site <= IN_SCALARS && reads_bools(own);
    made.home = (int16_t)(m->site >= IN_SPAN ? home_of(in->when, m->owner) : 0);
    made.straight = NO_STEP;
    made.size = dtype_of(own->dtype)->size;
    if (made.action == FETCH && made.has_bools) made.action = FETCH_COPY;
    if (made.action == CALL || made.action == CALL_WITH_ROWS)
        made.loop = find_loop(in->pass->callees[m->owner].function,
                              in->pass->instructions[own->inputs[0]].dtype, own->dtype);
    return made;
}

static bool is_writing(const step *s) {
    return s->action == PUT || s->action == SCATTER;
}

// A result may be computed where it is to be written, unless later steps read what lies there. And
// elements that are passed on as they lie must not be overwritten first.
static void connect_writes(const schedule *when, step *steps, int32_t count) {
    int32_t first_write = count;
    while (first_write > 0 && is_writing(&steps[first_write - 1])) first_write--;

    for (int32_t write = first_write; write < count; write++) {
        int32_t source = first_write - 1;
        while (steps[source].owner != steps[write].moved) source--;

        bool is_in_place =
            steps[write].site == IN_OPERAND && when->of[steps[write].owner].is_in_place;
        bool is_last = source == first_write - 1 && count == first_write + 1;
        bool is_elementwise = steps[source].action == CALL || steps[source].action == CHOOSE;
        if (steps[write].action == PUT && is_elementwise && (!is_in_place || is_last))
            steps[source].straight = (int16_t)write;
    }

    for (step *s = steps; s < steps + first_write && count > first_write + 1; s++)
        if (s->action == FETCH && s->site == IN_OPERAND && when->of[s->owner].is_in_place)
            s->action = FETCH_COPY;
}

// Registers

// Gives each step the place of its register, in bytes for each element of a block.
typedef struct allocation {
    int32_t last_use[MAX_INSTRUCTIONS]; // By value.
    struct {
        int32_t room, size, free_after;
    } registers[MAX_INSTRUCTIONS];
    int32_t count, bytes;
} allocation;

static void find_last_uses(const pass *p, const step *steps, int32_t count, allocation *out) {
    for (int32_t k = 0; k < count; k++) {
        const instruction *in = &p->instructions[steps[k].owner];
        out->last_use[steps[k].moved] = k;
        for (int i = 0; i < in->count && steps[k].site == IN_OPERAND; i++)
            out->last_use[in->inputs[i]] = k;
    }
}

// Gives the bytes of all registers. Each keeps the alignment of any type.
static int32_t allocate_registers(const pass *p, step *steps, int32_t count) {
    allocation all; // Too large to clear.
    all.count = all.bytes = 0;
    find_last_uses(p, steps, count, &all);

    for (int32_t k = 0; k < count && !is_writing(&steps[k]); k++) {
        int32_t size = steps[k].size, own = 0;
        while (own < all.count &&
               (all.registers[own].size != size || all.registers[own].free_after >= k))
            own++;
        if (own == all.count) {
            all.registers[all.count].room = all.bytes;
            all.registers[all.count++].size = size;
            all.bytes += size;
        }
        all.registers[own].free_after = all.last_use[steps[k].owner];
        steps[k].room = all.registers[own].room;
    }
    return all.bytes;
}

static bool is_same_along_rows(const routine *r, const step *s) {
    if (s->site == IN_OPERAND)
        return r->variant.accesses[r->instructions[s->owner].subject].step == 0;
    return s->site == IN_SCALARS || (s->site == IN_ROWS && !r->variant.is_across);
}

// Their registers follow the others, as far as there is room.
static void keep_repeated(routine *r) {
    int64_t used = 0;
    VECTOR_EACH (each, &r->steps) {
        int64_t bytes = r->block * each->size;
        if (each->action != FETCH || !is_same_along_rows(r, each) || used + bytes > REPEATED_BYTES)
            continue;

        each->action = REPEAT;
        each->room = (int32_t)(REGISTER_BYTES + used);
        used += bytes;
    }
}

// A block of 8 elements or more keeps each register aligned for any type.
static bool size_block(routine *r, int32_t element_bytes) {
    enum { SHORTEST_BLOCK = 8 };
    r->block = most(SHORTEST_BLOCK, least(LONGEST_BLOCK, power_below(NEAR_BYTES / element_bytes)));
    if (r->block < LONGEST_BLOCK / 8)
        r->block = most(r->block, power_below(REGISTER_BYTES / 2 / element_bytes));

    VECTOR_EACH (each, &r->steps) each->room *= (int32_t)r->block;
    keep_repeated(r);
    return r->block * element_bytes <= REGISTER_BYTES;
}

// The routine

static lw_status add_steps(const nest_program *in, int32_t stage, level at, routine *r,
                           int32_t *element_bytes) {
    move moves[MAX_MOVES];
    int32_t count = list_moves(in, stage, at, moves);
    TRY(vector_push(&r->ranges, (step_range){r->steps.count, r->steps.count + count}));
    if (count == 0) return LW_OK;

    TRY(vector_reserve(&r->steps, count));
    step *steps = r->steps.at + r->steps.count;
    for (int32_t k = 0; k < count; k++) steps[k] = step_of(in, &moves[k]);
    r->steps.count += count;

    connect_writes(in->when, steps, count);
    *element_bytes = (int32_t)most(*element_bytes, allocate_registers(in->pass, steps, count));
    return LW_OK;
}

static lw_status translate(const nest_program *in, routine *r, bool *has_all_loops) {
    int32_t element_bytes = 1;
    for (int32_t stage = 0; stage <= r->last_stage + 1; stage++) {
        TRY(add_steps(in, stage, PER_ROW, r, &element_bytes));
        TRY(add_steps(in, stage, PER_ELEMENT, r, &element_bytes));
    }

    *has_all_loops = size_block(r, element_bytes);
    VECTOR_EACH (each, &r->steps)
        *has_all_loops &= each->loop || (each->action != CALL && each->action != CALL_WITH_ROWS);

    for (int32_t i = 0; i < r->instruction_count; i++) {
        if (!r->callees[i].op) continue;

        combining added = {(value)i, (int16_t)home_of(in->when, i)};
        *has_all_loops &= find_combiner(r->callees[i].op, &added.by);
        TRY(vector_push(&r->combinings, added));
    }
    return LW_OK;
}

static routine *routine_create(const nest_program *in) {
    const pass *p = in->pass;
    size_t count = (size_t)p->instruction_count;
    routine *r =
        allocate(sizeof *r + count * (sizeof(instruction) + sizeof(callee) + sizeof(timing)));
    if (!r) return NULL;

    memcpy(&r->variant, in->variant, nest_variant_size(in->variant));
    r->prelude = in->prelude;
    r->instruction_count = p->instruction_count;
    r->scalar_bytes = p->scalar_bytes;
    r->last_stage = in->when->last_element_stage;
    memcpy(r->schedule_facts, (const char *)in->when + offsetof(schedule, last_element_stage),
           sizeof r->schedule_facts);
    r->home_count = home_of(in->when, p->instruction_count);
    r->instructions = memcpy(r + 1, p->instructions, count * sizeof(instruction));
    r->callees = memcpy(r->instructions + count, p->callees, count * sizeof(callee));
    r->timings = memcpy(r->callees + count, in->when->of, count * sizeof(timing));

    for (size_t i = 0; i < count; i++) callee_retain(r->callees[i]);
    for (int32_t i = 0; i < p->operand_count; i++) r->is_index[i] = p->operands[i].is_index;
    return r;
}

static void routine_release(routine *r) {
    if (!r) return;

    for (int32_t i = 0; i < r->instruction_count; i++) callee_release(r->callees[i]);
    free(r->steps.at);
    free(r->ranges.at);
    free(r->combinings.at);
    free(r);
}

LW_DEFINE_AUTO(routine)

static void release_routine(void *unused) {
    routine_release(unused);
}

// Restores as much of the pass and its schedule as their source depends on.
static void write_routine(const void *data, text *source) {
    const routine *r = data;
    size_t count = (size_t)r->instruction_count;
    LW_AUTO(pass) *p = pass_create();
    if (!p) {
        source->failed = true;
        return;
    }

    p->ndim = (uint8_t)r->variant.axes;
    p->instruction_count = r->instruction_count;
    p->operand_count = (uint8_t)r->variant.operand_count;
    p->scalar_bytes = r->scalar_bytes;
    memcpy(p->instructions, r->instructions, count * sizeof(instruction));
    memcpy(p->callees, r->callees, count * sizeof(callee));
    for (int32_t i = 0; i < p->operand_count; i++) p->operands[i].is_index = r->is_index[i];

    schedule when;
    memcpy((char *)&when + offsetof(schedule, last_element_stage), r->schedule_facts,
           sizeof r->schedule_facts);
    memcpy(when.of, r->timings, count * sizeof(timing));
    generate_nest(&(nest_program){r->prelude, p, &when, &r->variant}, source);
}

void write_nest_source(const nest_program *in, text *source) {
    LW_AUTO(routine) *r = routine_create(in);
    if (r)
        write_routine(r, source);
    else
        source->failed = true;
}

lw_status interpret_nest(const nest_program *in, stand_in *out) {
    *out = (stand_in){0};
    LW_AUTO(routine) *r = routine_create(in);
    if (!r) return LW_ERROR_MEMORY;

    bool has_all_loops;
    TRY(translate(in, r, &has_all_loops));
    if (!has_all_loops) return LW_OK;

    *out = (stand_in){run_routine, r, release_routine, write_routine};
    r = NULL;
    return LW_OK;
}
