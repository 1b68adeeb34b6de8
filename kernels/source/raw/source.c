// The user's tokens stay on their lines. A kernel's head becomes the dialect's, and its parameters
// become variables that start from the real ones:
//
//     lw_kernel void f(float *x, int n) {
//     LW_KERNEL_0 { LW_GLOBAL float *x = ...; int n = lw_given_1;
#include "kernels/source/raw/source.h"

#include "core/types/dtype.h"
#include "kernels/source/raw/template.h"
#include "kernels/source/raw/traits.h"
#include "kernels/source/snippet/check.h"
#include "kernels/source/snippet/guard/guard.h"
#include "kernels/source/snippet/loops.h"
#include "kernels/source/snippet/write.h"

#include "functions.text.h"
#include "raw.text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char raw_functions[] = RAW_ID_FUNCTIONS COLLECTIVE_FUNCTIONS
    " lw_barrier lw_atomic_add lw_atomic_min lw_atomic_max lw_atomic_and "
    "lw_atomic_or lw_atomic_xor lw_atomic_exchange lw_atomic_compare_exchange";

typedef struct rewriter {
    outline *in;
    token_lists *tokens;
    const traits *traits;
    const raw_target *target;
    raw_source *out;
    bool has_cells; // Any function calls a collective.
} rewriter;

static bool is_kernel(const definition *defined) {
    return token_is(defined->first, "lw_kernel");
}

static int32_t constant_parameter_count(const rewriter *r) {
    return r->target->has_globals ? 0 : r->out->constant_count;
}

// Whether the function of this name is to stop at barriers, and be resumed.
static bool waits(const rewriter *r, const token *name) {
    return r->target->serial_group_bytes > 0 && (traits_of(r->in, r->traits, name) & USES_BARRIER);
}

static lw_status copy_name(const token *name, char **out) {
    *out = strdup(name->text);
    return *out ? LW_OK : fail_host_memory(strlen(name->text));
}

// Constant memory

static lw_status check_constant(const rewriter *r, const definition *constant, const token *end) {
    const token *name = constant->name;
    if (r->out->constant_count == MAX_CONSTANTS)
        return REFUSE(r->tokens, name->line,
                      "there are more than %d lw_constants; put some in a struct", MAX_CONSTANTS);
    if (!token_is(end, ";") || token_find(constant->first, constant->name, "*") < name)
        return REFUSE(r->tokens, name->line,
                      "write `lw_constant TYPE NAME;` or `lw_constant TYPE NAME[COUNT];`, which "
                      "the host then fills");
    return LW_OK;
}

// A constant is the one member of a struct, so that any type is passed and measured alike.
static lw_status rewrite_constant(const rewriter *r, const definition *constant) {
    token *end = constant->name + 1;
    while (token_is(end, "[")) end = token_skip(end);
    TRY(check_constant(r, constant, end));

    int32_t i = r->out->constant_count++;
    TRY(copy_name(constant->name, &r->out->constants[i]));
    for (token *at = constant->first; at < constant->name; at = token_skip(at))
        if (token_is(at, "const")) at->role = ROLE_DROPPED;

    constant->name->replacement = "items";
    TRY(token_replace(r->tokens, constant->first, "struct lw_type_%d {", i));
    TRY(r->target->has_globals
            ? token_replace(r->tokens, end,
                            "; }; LW_HOST_FILLED struct lw_type_%d " CONSTANT_SYMBOL ";", i, i)
            : token_replace(r->tokens, end, "; };"));

    const char *address = r->target->has_globals ? "&" : "";
    for (token *at = token_next(r->tokens, NULL); at; at = token_next(r->tokens, at))
        if (at->role == ROLE_PLAIN && !at->replacement && token_is(at, constant->name->text))
            TRY(token_replace(r->tokens, at,
                              "(((LW_FILLED struct lw_type_%d *)%s" CONSTANT_SYMBOL ")->items)", i,
                              address, i));
    return LW_OK;
}

// Kernels

static const char *type_name(lw_dtype dtype) {
    if (dtype == LW_INFER) return "void";
    return dtype == LW_BOOL ? "bool" : dtype_of(dtype)->c_name;
}

// The address that the real parameter number `i` stands for.
static void add_address(const rewriter *r, int32_t i, text *out) {
    text_format(out, "(lw_given_%d", i);
    if (!r->target->has_addresses) text_format(out, " + lw_offset_%d", i);
    text_add(out, ")");
}

static lw_status rewrite_parameter(const rewriter *r, const raw_signature *signature, int32_t i,
                                   token *first, token *end) {
    const raw_parameter *parameter = &signature->parameters[i];
    const char *type = type_name(parameter->dtype);
    if (parameter->kind == LW_PARAMETER_VALUE)
        return token_replace(r->tokens, end, " = lw_given_%d;", i);
    if (parameter->kind == LW_PARAMETER_LOCAL)
        return token_replace(r->tokens, end, " = (LW_LOCAL %s *)LW_LOCAL_ADDRESS(lw_given_%d);",
                             type, i);

    if (token_find(first, end, "lw_global") == end) first->qualifier = "LW_GLOBAL";

    AUTO_TEXT(address);
    add_address(r, i, &address);
    TRY(text_check(&address));
    return token_replace(r->tokens, end, " = (LW_GLOBAL %s *)%s;", type, text_string(&address));
}

static lw_status rewrite_head(const rewriter *r, const definition *kernel, const raw_entry *entry) {
    AUTO_TEXT(head);
    text_format(&head, "LW_KERNEL_%td {", entry - r->out->entries);
    for (int32_t i = 0; i < constant_parameter_count(r); i++) {
        text_format(&head, " LW_FILLED char *" CONSTANT_SYMBOL " = ", i);
        add_address(r, entry->signature.count + i, &head);
        text_add(&head, ";");
    }
    if (r->has_cells)
        text_format(&head, " LW_LOCAL char *lw_cells = %s;",
                    entry->has_cells ? "(LW_LOCAL char *)LW_LOCAL_ADDRESS(lw_given_cells)" : "0");
    TRY(text_check(&head));

    token *open = kernel->name + 1;
    token *close = open + open->span;
    for (token *at = kernel->first; at <= open; at++) at->replacement = "";
    close[1].replacement = "";
    kernel->first->qualifier = NULL;
    TRY(token_replace(r->tokens, kernel->first, "%s", text_string(&head)));

    token *first = open + 1;
    for (int32_t i = 0; i < entry->signature.count; i++) {
        token *end = token_find(first, close, ",");
        TRY(rewrite_parameter(r, &entry->signature, i, first, end));
        first = end + 1;
    }
    return LW_OK;
}

// Whether `qualifier` is part of a pointer's type, and does not start a variable.
static bool qualifies_pointer(const token *qualifier) {
    const token *at = qualifier;
    while (at->kind == TOKEN_WORD) at++;
    return token_is(at, "*");
}

static lw_status rewrite_kernel(const rewriter *r, const definition *kernel) {
    token *name = kernel->name;
    if (kernel->kind != DEFINED_FUNCTION || name != kernel->first + 2 ||
        !token_is(name - 1, "void"))
        return REFUSE(r->tokens, name->line,
                      "write a kernel as `lw_kernel void NAME(PARAMETERS) { ... }`");

    raw_entry *entry = &r->out->entries[r->out->entry_count++];
    TRY(copy_name(name, &entry->name));
    TRY(raw_signature_read(r->in, name + 1, &entry->signature));
    if (entry->signature.count == 0)
        return REFUSE(r->tokens, name->line, "a kernel needs at least one parameter");
    entry->has_barriers = traits_of(r->in, r->traits, name) & USES_BARRIER;
    entry->has_cells = traits_of(r->in, r->traits, name) & USES_CELLS;
    name->waits = waits(r, name);

    token *body = token_skip(name + 1);
    for (token *at = body + 1; at < body + body->span; at = token_skip(at))
        if (token_is(at, "lw_local") && !qualifies_pointer(at)) at->replacement = "LW_LOCAL_DATA";
    return rewrite_head(r, kernel, entry);
}

// The other words

static lw_status rewrite_qualifier(const rewriter *r, token *at) {
    if (token_is(at, "lw_global")) at->replacement = "LW_GLOBAL";
    if (is_one_of(at->text, "lw_kernel lw_constant"))
        return REFUSE(r->tokens, at->line, "`%s` must start a declaration at file scope", at->text);
    if (!token_is(at, "lw_local")) return LW_OK;

    if (!qualifies_pointer(at))
        return REFUSE(
            r->tokens, at->line,
            "declare local memory in a kernel's outermost block, and pass helpers a pointer to it");
    at->replacement = "LW_LOCAL";
    return LW_OK;
}

// Adds the hidden parameters to a helper's head, or the hidden arguments to a call of it.
static lw_status rewrite_call(const rewriter *r, token *name) {
    name->waits = waits(r, name);
    const definition *first = outline_find(r->in, name->text);
    if (!first) return LW_OK;

    bool is_function = false;
    bool is_head = false;
    for (const definition *each = first->latest; each; each = each->earlier) {
        if (is_kernel(each))
            return REFUSE(r->tokens, name->line,
                          "`%s` is a kernel, which only the host can launch; call a helper",
                          name->text);

        is_function |= each->kind == DEFINED_FUNCTION;
        is_head |= each->name == name;
    }
    if (!is_function || !(traits_of(r->in, r->traits, name) & USES_CONTEXT)) return LW_OK;

    token *open = name + 1;
    bool is_void = open->span == 2 && token_is(open + 1, "void");
    if (is_void) open[1].replacement = "";
    return token_replace(r->tokens, open, "(%s%s", is_head ? "LW_TAKE_CONTEXT" : "LW_PASS_CONTEXT",
                         is_void || open->span == 1 ? "" : ", ");
}

static lw_status rewrite(const rewriter *r) {
    const definition *first = r->in->definitions;
    const definition *end = first + r->in->definition_count;

    size_t kernel_count = 0;
    for (const definition *each = first; each < end; each++) {
        if (each->kind == DEFINED_HOST_FILLED) TRY(rewrite_constant(r, each));
        kernel_count += is_kernel(each);
    }
    if (kernel_count == 0)
        return REFUSE(r->tokens, 1, "there is no `lw_kernel void NAME(PARAMETERS) { ... }`");

    r->out->entries = allocate(kernel_count * sizeof *r->out->entries);
    if (!r->out->entries) return LW_ERROR_MEMORY;
    for (const definition *each = first; each < end; each++)
        if (is_kernel(each)) TRY(rewrite_kernel(r, each));

    for (token *at = token_next(r->tokens, NULL); at; at = token_next(r->tokens, at)) {
        if (at->kind != TOKEN_WORD || at->role != ROLE_PLAIN || at->replacement) continue;

        TRY(rewrite_qualifier(r, at));
        if (token_is(at + 1, "(")) TRY(rewrite_call(r, at));
    }
    return LW_OK;
}

// What stands around the user's text

static const char *real_type(const raw_parameter *parameter) {
    if (parameter->kind == LW_PARAMETER_VALUE) return dtype_of(parameter->dtype)->c_name;
    return parameter->kind == LW_PARAMETER_LOCAL ? "LW_LOCAL_ARGUMENT" : "LW_GLOBAL char *";
}

static void define_parameters(const rewriter *r, int32_t entry, text *out) {
    const raw_signature *signature = &r->out->entries[entry].signature;
    int32_t given_count = signature->count + constant_parameter_count(r);

    text_format(out, "#define LW_PARAMETERS_%d(ONE, AND)", entry);
    for (int32_t i = 0; i < given_count; i++) {
        const char *type =
            i < signature->count ? real_type(&signature->parameters[i]) : "LW_FILLED char *";
        text_format(out, "%s ONE(%d, %s, lw_given_%d)", i > 0 ? " AND()" : "", i, type, i);
    }

    int32_t next = given_count;
    for (int32_t i = 0; i < given_count && !r->target->has_addresses; i++)
        if (i >= signature->count || takes_buffer(&signature->parameters[i]))
            text_format(out, " AND() ONE(%d, uint64_t, lw_offset_%d)", next++, i);
    if (r->out->entries[entry].has_cells)
        text_format(out, " AND() ONE(%d, LW_LOCAL_ARGUMENT, lw_given_cells)", next);
    text_add(out, "\n");
}

// The frames of a group share a stack with its local memory, and with the thread that is running.
static int64_t count_frames(const raw_target *target, const definition *kernel) {
    int64_t room = target->serial_group_bytes - kernel->needs.local_bytes - kernel->private_bytes;
    int64_t count = room / (kernel->needs.frame_bytes + 1);
    if (count > target->serial_group_size) return target->serial_group_size;
    return count > 1 ? count : 1;
}

// So much that the second cells, after those of all threads, are aligned for any type.
static int64_t cell_bytes(const rewriter *r) {
    return r->in->cell_bytes <= 4 ? 4 : (r->in->cell_bytes + 7) / 8 * 8;
}

static void define_head(const rewriter *r, int32_t i, text *out) {
    raw_entry *entry = &r->out->entries[i];
    const definition *kernel = outline_find(r->in, entry->name);
    bool is_resumed = waits(r, kernel->name);
    entry->private_bytes = kernel->private_bytes;
    entry->frame_count = is_resumed ? count_frames(r->target, kernel) : 0;
    if (entry->has_cells) entry->cell_bytes = (is_resumed ? 2 : 1) * cell_bytes(r);

    define_parameters(r, i, out);
    text_format(out, "#define LW_KERNEL_%d %s(%s" RAW_SUFFIX ", LW_PARAMETERS_%d", i,
                is_resumed ? "LW_RESUMED_KERNEL" : "LW_RAW_KERNEL", entry->name, i);
    if (is_resumed)
        text_format(out, ", %" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64,
                    kernel->needs.stop_count, entry->frame_count, kernel->needs.frame_bytes,
                    kernel->needs.local_bytes, kernel->private_bytes);
    text_add(out, ")\n");
}

static void define_context(const rewriter *r, text *out) {
    text_add(out, "#define LW_TAKE_CONTEXT lw_place lw_here");
    for (int32_t i = 0; i < constant_parameter_count(r); i++)
        text_format(out, ", LW_FILLED char *" CONSTANT_SYMBOL, i);
    if (r->has_cells) text_add(out, ", LW_LOCAL char *lw_cells");

    text_add(out, "\n#define LW_PASS_CONTEXT lw_here");
    for (int32_t i = 0; i < constant_parameter_count(r); i++)
        text_format(out, ", " CONSTANT_SYMBOL, i);
    if (r->has_cells) text_format(out, ", lw_cells\n#define LW_CELL_BYTES %" PRId64, cell_bytes(r));
    if (r->target->serial_group_bytes > 0) text_add(out, "\n#define LW_RESUMES");
    text_add(out, "\n");
}

static void add_measuring_kernel(int32_t constant_count, text *out) {
    text_add(out, "#define LW_MEASURES(ONE, AND) ONE(0, LW_GLOBAL char *, base) AND() ONE(1, "
                  "uint64_t, offset)\n"
                  "LW_RAW_KERNEL(" MEASURING_KERNEL ", LW_MEASURES) {\n");
    for (int32_t i = 0; i < constant_count; i++)
        text_format(
            out, "    ((LW_GLOBAL uint64_t *)(base + offset))[%d] = sizeof(struct lw_type_%d);\n",
            i, i);
    text_add(out, "}\n");
}

// Their overloads are most of a prelude, and are left out of programs that call none.
static bool uses_atomics(const token_lists *tokens) {
    token *at = token_next(tokens, NULL);
    while (at && strncmp(at->text, "lw_atomic_", strlen("lw_atomic_")) != 0)
        at = token_next(tokens, at);
    return at != NULL;
}

static lw_status write_program(const rewriter *r, text *out) {
    AUTO_TEXT(helpers);
    TRY(guard_source(r->in, RAW_SUFFIX, &helpers));
    TRY(text_check(&helpers));
    r->out->has_float64 |= r->in->computes_float64;

    if (uses_atomics(r->tokens)) text_add(out, "#define LW_ATOMICS\n");
    if (!r->out->has_float64) text_add(out, "#define LW_NO_FLOAT64\n");
    text_format(out, "#define LW_RAW\n%s%s%s", r->target->prelude, functions_text, raw_text);
    for (int32_t i = 0; i < r->in->structs->count; i++)
        declare_portable_struct(r->in->structs->dtypes[i], out);

    define_context(r, out);
    for (int32_t i = 0; i < r->out->entry_count; i++) define_head(r, i, out);

    text_add(out, text_string(&helpers));
    snippet_write(r->in, RAW_SUFFIX, out);
    if (constant_parameter_count(r) > 0) add_measuring_kernel(r->out->constant_count, out);
    return text_check(out);
}

lw_status raw_source_write(const char *name, const char *source, const lw_program_options *options,
                           const struct_list *structs, const raw_target *target, raw_source *out) {
    AUTO_OUTLINE(read, structs);
    TRY(tokens_read(name, source, &read.tokens));
    TRY(templates_substitute(options, &read.tokens, &out->has_float64));
    TRY(outline_read(&read));
    out->has_loops = has_long_loops(read.tokens.code);
    for (int32_t i = 0; i < structs->count; i++)
        out->has_float64 |= dtype_of(structs->dtypes[i])->has_float64;

    traits *found = traits_find(&read);
    if (!found) return LW_ERROR_MEMORY;

    rewriter r = {&read, &read.tokens, found, target, out};
    for (int32_t i = 0; i < read.definition_count; i++) r.has_cells |= found[i] & USES_CELLS;

    lw_status status = rewrite(&r);
    if (status == LW_OK) status = snippet_check(&read, raw_functions, &out->has_float64);
    if (status == LW_OK) status = write_program(&r, &out->program);

    free(found);
    return status;
}

void raw_source_free(raw_source *in) {
    for (int32_t i = 0; i < in->entry_count; i++) free(in->entries[i].name);
    for (int32_t i = 0; i < in->constant_count; i++) free(in->constants[i]);
    free(in->entries);
    text_free(&in->program);
}
