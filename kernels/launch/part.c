#include "kernels/launch/part.h"

#include "core/base/error.h"
#include "core/device/device.h"
#include "kernels/cpu/arguments.h"
#include "kernels/cpu/interpreter/interpreter.h"
#include "kernels/cpu/scratch.h"
#include "kernels/gpu/arguments.h"
#include "kernels/gpu/emit/program.h"
#include "kernels/ir/sizes.h"

#include <string.h>

_Static_assert(offsetof(variant, per_row) + MAX_OPERANDS == offsetof(variant, accesses) &&
                   offsetof(instruction, inputs) + sizeof(value[LW_MAX_ARITY]) ==
                       sizeof(instruction),
               "a key leaves out only the ends of lists");

static program tiled_program(const part *what) {
    return (program){what->prelude, what->pass, what->when, &what->tiled};
}

static nest_program nested_program(const part *what) {
    return (nest_program){what->prelude, what->pass, what->when, &what->nested};
}

// With the pointers beside the struct.
static bool exceeds_arguments(const part *what, const lw_capabilities *device) {
    size_t pointers =
        (size_t)what->pass->operand_count + what->has.has_flag + what->has.has_signals;
    return part_head_bytes(what) + tail_bytes(what->pass, what->has_places) +
               pointers * sizeof(uint64_t) >
           device->max_argument_bytes;
}

void part_choose(const lw_device *device, const pass *p, const schedule *when,
                 const pass_plan *planned, part *out) {
    const lw_capabilities *capabilities = device_capabilities(device);
    out->prelude = device_prelude(device);
    out->pass = p;
    out->when = when;
    out->planned = planned;

    if (planned->is_tiled) {
        variant_choose(p, when, &planned->tiled, capabilities, &planned->tuned, &out->tiled);
        out->has = (extras){out->tiled.can_fault, out->tiled.chained, planned->tuned.uploads};
        out->has_places = out->tiled.has_places;
    } else {
        nest_variant_choose(p, when, &planned->nested, &out->nested);
        out->has =
            (extras){out->nested.can_fault, out->nested.is_relayed, planned->nested.tuned.uploads};
        out->has_places = out->nested.has_places;
    }

    out->has.arguments_in_memory |= exceeds_arguments(out, capabilities);
    *(planned->is_tiled ? &out->tiled.arguments_in_memory : &out->nested.arguments_in_memory) =
        out->has.arguments_in_memory;
}

size_t part_key_room(const part *what) {
    return sizeof(variant) + sizeof(nest_variant) +
           (size_t)what->pass->instruction_count * sizeof(instruction);
}

// Only what is in use, as a short key is much quicker to hash.
size_t part_write_key(const part *what, char *key) {
    const pass *p = what->pass;
    size_t operands = (size_t)p->operand_count;
    char *next = key;

    if (what->planned->is_tiled) {
        next = mempcpy(next, &what->tiled, offsetof(variant, per_row) + operands);
        next = mempcpy(next, what->tiled.accesses, operands * sizeof(access_class));
    } else {
        next = mempcpy(next, &what->nested, nest_variant_size(&what->nested));
    }
    for (const instruction *in = p->instructions; in < p->instructions + p->instruction_count;
         in++) {
        memcpy(next, in, sizeof *in);
        next += offsetof(instruction, inputs) + in->count * sizeof(value);
    }
    return (size_t)(next - key);
}

void part_write_source(const part *what, text *out) {
    if (what->planned->is_tiled)
        generate_program((program[]){tiled_program(what)}, out);
    else
        write_nest_source((nest_program[]){nested_program(what)}, out);
}

lw_status part_interpret(const part *what, stand_in *out) {
    *out = (stand_in){0};
    return what->planned->is_tiled ? LW_OK
                                   : interpret_nest((nest_program[]){nested_program(what)}, out);
}

size_t part_head_bytes(const part *what) {
    return what->planned->is_tiled ? grid_head_bytes(what->pass)
                                   : nest_head_bytes(what->pass, what->when);
}

lw_status part_write_head(const part *what, void *head, part_grid *out) {
    const pass_plan *planned = what->planned;
    if (planned->is_tiled) {
        *out = (part_grid){(uint64_t)tiling_groups(&planned->tiled), plan_group_size(planned)};
        return grid_write_head(what->pass, &what->tiled, &planned->tiled, &planned->tuned, head,
                               &out->signal_bytes);
    }

    const nest_plan *nested = &planned->nested;
    *out = (part_grid){(uint64_t)divide_up(nested->tiles, nested->tiles_per_group), 1,
                       nest_write_head(what->pass, what->when, nested, &what->nested, head)};
    if (has_scratch_room(what->pass, what->when, nested)) return LW_OK;

    return FAIL(LW_ERROR_UNSUPPORTED,
                "a fold holds too many large elements at once: evaluate its operand first");
}

bool part_is_aligned(const part *what) {
    for (int32_t i = 0; i < what->pass->operand_count && what->planned->is_tiled; i++)
        if (what->tiled.accesses[i].alignment > 0) return true;
    return false;
}
