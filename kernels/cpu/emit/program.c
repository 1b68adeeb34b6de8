#include "kernels/cpu/emit/program.h"

#include "core/base/count_of.h"
#include "core/types/dtype.h"
#include "kernels/cpu/arguments.h"
#include "kernels/cpu/emit/folds.h"
#include "kernels/cpu/emit/loops.h"
#include "kernels/cpu/emit/staging.h"
#include "kernels/cpu/emit/traffic.h"
#include "kernels/cpu/scratch.h"
#include "kernels/ir/parameters.h"
#include "kernels/ir/truths.h"
#include "kernels/math/declarations.h"

#include "blocks.text.h"
#include "boxes.text.h"
#include "corner.text.h"
#include "direct.text.h"
#include "nest.text.h"
#include "nest_sizes.text.h"
#include "relay.text.h"
#include "run_state.text.h"
#include "segments.text.h"
#include "tier.text.h"
#include "tiles.text.h"
#include "walk.text.h"

#include <ctype.h>
#include <string.h>

// An `&` takes no address if it is half of `&&`, stands before a number, or follows a name.
static bool may_take_addresses(const char *source) {
    for (const char *at = strchr(source, '&'); at; at = strchr(at + 1, '&')) {
        const char *before = at;
        while (before > source && before[-1] == ' ') before--;

        bool follows_return = before - source >= 6 && strncmp(before - 6, "return", 6) == 0;
        bool follows_name = before > source && isalnum((unsigned char)before[-1]);
        if (at[1] == '&') {
            at++;
        } else if (!isdigit((unsigned char)at[1 + strspn(at + 1, " ")])) {
            if (follows_return || !follows_name) return true;
        }
    }
    return false;
}

// Whether a snippet has subscripts or takes addresses, and so may keep a variable in memory.
static bool may_have_memory_variables(const pass *p) {
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const lw_function *function = callee_function(p->callees[i]);
        if (function && function->lifted) function = function->lifted;
        if (!function || !function->snippet) continue;

        const char *source = function->snippet->source;
        if (strchr(source, '[') || may_take_addresses(source)) return true;
    }
    return false;
}

static bool has_users_subscripts(const pass *p) {
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const lw_function *function = users_function(p->callees[i]);
        if (function && strchr(function->snippet->source, '[')) return true;
    }
    return false;
}

static void define_constants(const nest_program *in, text *out) {
    const nest_variant *is = in->variant;
    bool has_scratch = is->end_along > 0 || is->scatters == SCATTER_INTO_BINS;

    define("MOST_AXES", is->axes, out);
    define("MOST_OPERANDS", is->operand_count, out);
    define("SCRATCH_BYTES", has_scratch ? MOST_SCRATCH_BYTES : 1, out);
    define("RELAYED", is->is_relayed, out);
    define("CAN_FAULT", is->can_fault, out);
    define("ARGUMENTS_IN_MEMORY", is->arguments_in_memory, out);
    define("MEMORY_VARIABLES", may_have_memory_variables(in->pass), out);
    define("USERS_SUBSCRIPTS", has_users_subscripts(in->pass), out);
}

static void define_lists(const nest_program *in, text *out) {
    text_add(out, "#define EACH_STAGE(action)");
    for (int32_t stage = 0; stage <= in->when->last_element_stage; stage++)
        text_format(out, " { const int stage = %d; action; }", stage);

    text_add(out, "\n#define EACH_FOLD(action)");
    for (int32_t i = 0; i < in->pass->instruction_count; i++) {
        const instruction *each = &in->pass->instructions[i];
        if (!is_fold(each)) continue;

        text_format(out, " { const fold f = {%d, %d, %d, %d, %d, %d, %d}; action; }", i,
                    in->when->of[i].stage, home_of(in->when, i), dtype_of(each->dtype)->size,
                    each->opcode == OP_SCAN, each->exclusive, in->pass->callees[i].op->commutes);
    }
    text_add(out, "\n\n");
}

static void define_form(const nest_program *in, text *out) {
    const nest_variant *is = in->variant;
    const struct {
        const char *name;
        int value;
    } members[] = {
        {"axes", is->axes},
        {"operands", is->operand_count},
        {"homes", home_of(in->when, in->pass->instruction_count)},
        {"first_along", is->first_along},
        {"end_along", is->end_along},
        {"stack_axis", is->stack_axis},
        {"height_axis", is->height_axis},
        {"width_axis", is->width_axis},
        {"quickest_axis", is->quickest_axis},
        {"fixed_rows", fixed_rows(is)},
        {"last_stage", in->when->last_element_stage},
        {"is_across", is->is_across},
        {"is_relayed", is->is_relayed},
        {"has_places", is->has_places},
        {"looks_ahead", has_cursors(is)},
        {"has_scan", in->when->scan_count > 0},
        {"is_staged", stages_elements(is)},
        {"is_joined", is->is_joined},
        {"joins_rows", is->joins_rows},
        {"fixed_width", is->fixed_width},
        {"direct_stages", is->direct_stages},
        {"serial_lap", is->serial_lap},
        {"whole_lap_stages", is->whole_lap_stages},
        {"is_paired", is_paired(is)},
    };

    text_add(out,
             "\nLW_FUNCTION nest_form form_of(const nest *n) {\n    const nest_form form = {\n");
    for (size_t i = 0; i < COUNT_OF(members); i++)
        text_format(out, "        .%s = %d,\n", members[i].name, members[i].value);
    text_add(out, "    };\n    return form;\n}\n");
}

static void define_level(const nest_program *in, const char *name, level at, text *out) {
    text_format(out, "\nLW_FUNCTION void %s(const nest *n, int stage, box b) {\n", name);
    for (int32_t stage = 0; stage <= in->when->last_element_stage + 1; stage++)
        generate_loops(in, stage, at, out);
    text_add(out, "}\n");
}

static void define_direct_stages(const nest_program *in, text *out) {
    text_add(out, "\nLW_FUNCTION void run_directly(const nest *n, int stage, box b) {\n");
    for (int32_t stage = 0; in->variant->direct_stages >> stage; stage++)
        if (in->variant->direct_stages >> stage & 1) generate_direct_loops(in, stage, out);
    text_add(out, "}\n");
}

static void define_group_ends(const nest_program *in, text *out) {
    bool has_bins = in->variant->scatters == SCATTER_INTO_BINS;
    int32_t last = in->pass->instruction_count - 1;
    const instruction *scatter = &in->pass->instructions[last];

    text_add(out, "\nLW_FUNCTION void begin_group(const nest *n) {\n");
    if (has_bins)
        text_format(out,
                    "    EACH (bin, n->sizes->bins + 1) ((%s *)n->scratch)[bin] = identity%d();\n",
                    dtype_of(scatter->dtype)->c_name, last);

    text_add(out, "}\n\nLW_FUNCTION void end_group(const nest *n) {\n");
    if (has_bins) {
        text_add(out, "    EMPTY_BINS(");
        add_combining(in->pass, last, out);
        text_format(out, ", n->data[%d] + n->offsets[%d])\n", (int)scatter->subject,
                    (int)scatter->subject);
    }
    text_add(out, "    end_traffic(n);\n}\n\n");
}

static void define_arguments(const nest_program *in, text *out) {
    const nest_variant *is = in->variant;
    size_t bytes = nest_head_bytes(in->pass, in->when) + tail_bytes(in->pass, is->has_places);

    text_format(out, "\ntypedef struct {\n    nest_sizes sizes;\n    int64_t lists[%zu];\n",
                (bytes - sizeof(nest_sizes)) / sizeof(int64_t));
    text_add(out, "} pass_arguments;\n");
    generate_parameters(in->pass, (extras){is->can_fault, is->is_relayed, is->arguments_in_memory},
                        out);
}

void generate_nest(const nest_program *in, text *out) {
    const pass *p = in->pass;
    if (in->variant->scatters != SCATTER_ALONE) text_add(out, "#define LW_ATOMICS\n");
    text_add(out, in->prelude);
    generate_declarations(p, out);
    generate_truths(p, out);

    define_constants(in, out);
    define_lists(in, out);
    text_add(out, run_state_text);
    text_add(out, nest_sizes_text);
    text_add(out, nest_text);
    text_add(out, tier_text);
    text_add(out, boxes_text);
    generate_traffic(in, out);
    generate_staging(in, out);

    define_form(in, out);
    generate_folds(in, out);
    define_level(in, "run_rows", PER_ROW, out);
    define_level(in, "run_elements", PER_ELEMENT, out);
    define_direct_stages(in, out);
    define_group_ends(in, out);

    text_add(out, segments_text);
    text_add(out, corner_text);
    text_add(out, relay_text);
    text_add(out, blocks_text);
    text_add(out, direct_text);
    text_add(out, walk_text);
    define_arguments(in, out);
    text_add(out, tiles_text);
}
