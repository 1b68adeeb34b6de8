#include "array/plan/statements.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/types/dtype.h"

#include <stdlib.h>

// In additions. They are rough, as they only need to tell cheap work from costly work.
enum {
    LOAD_COST = 2,
    DIVISION_COST = 8,
    GATHER_COST = 8,
    SNIPPET_COST = 10,
    TRANSCENDENTAL_COST = 30,
    LOOP_COST = 200,
    COMPLEX_FACTOR = 3,
};

// Writing an element and reading it back; one more launch; and a gather in place of a load, which
// keeps a CPU from using vectors.
typedef struct prices {
    double store, launch, gather;
} prices;

static const prices gpu_prices = {48, 4e6, 0}, cpu_prices = {16, 2e4, 32};

// Inlining an entry in several places may add this many instructions to the kernels.
enum { MOST_REPEATED_INSTRUCTIONS = 48 };

enum { MOST_INLINED_PIECES = 4, ELEMENTS_PER_THREAD = 8 };

// One way in which an inlined entry is reached: from one statement, through one chain of views.
// All uses of it in one context share a value.
typedef struct context {
    uint32_t name;
    float evaluations;
} context;

enum { MAX_CONTEXTS = 8 };

typedef struct estimate {
    float cost, instructions; // With all that may be inlined into it.
    int32_t depth;            // Below a statement.
    int32_t context_count;    // One more than there is room for, if they are too many.
    context contexts[MAX_CONTEXTS];
} estimate;

typedef struct choice {
    const segment *segment;
    const prices *prices;
    guards *assumed;
    duty *duties;
    estimate *estimates;
} choice;

static int32_t cost_of_builtin(const lw_function *function) {
    if (function == builtin_function(BUILTIN_pow)) return 2 * TRANSCENDENTAL_COST;
    for (builtin each = BUILTIN_whole_power; each <= BUILTIN_inverse_half_power; each++)
        if (function == builtin_function(each)) return 2 * DIVISION_COST;
    if (function == builtin_function(BUILTIN_sqrt)) return DIVISION_COST;
    if (function == builtin_function(BUILTIN_fma)) return 1;

    switch (function->rule) {
    case FLOATING:
    case REAL_FLOATING: return TRANSCENDENTAL_COST;
    case DIVISION:
    case MODULAR: return DIVISION_COST;
    default: return 1;
    }
}

int32_t cost_of_entry(const segment *s, int32_t number) {
    const entry *e = &s->entries.at[number];
    const lw_function *function = callee_function(s->callees.at[number]);
    if (e->kind == NODE_JOIN) return GATHER_COST * e->use_count;
    if (!function) return e->kind == NODE_GATHER ? GATHER_COST : 1;
    if (function == builtin_function(BUILTIN_copy) && s->uses.at[e->first_use].dtype == e->dtype)
        return 0;
    if (is_builtin(function))
        return cost_of_builtin(function) * (is_complex(e->dtype) ? COMPLEX_FACTOR : 1);

    return function->snippet && function->snippet->has_loops ? LOOP_COST : SNIPPET_COST;
}

static float result_size(const entry *e) {
    return (float)e->bytes / (float)dtype_of(e->dtype)->size;
}

static float domain_size(const segment *s, const entry *e) {
    float size = 1;
    for (int32_t axis = 0; axis < e->ndim; axis++) size *= (float)shape_of_entry(s, e)[axis];
    return size;
}

// Forwards: what follows from the entry and from those that it uses.
static void look_at_entry(const choice *c, int32_t number) {
    const segment *s = c->segment;
    const entry *e = &s->entries.at[number];
    duty *own = &c->duties[number];
    estimate *guess = &c->estimates[number];

    bool is_write = e->kind == NODE_WRITE;
    *own = (duty){is_write || is_real_fold(e) || (e->is_wanted && e->kind != NODE_BUFFER), number,
                  NO_ENTRY};
    guess->cost = (float)cost_of_entry(s, number);
    guess->instructions = 1;
    guess->depth = guess->context_count = 0;

    float repeats = e->is_unrolled ? domain_size(s, e) / result_size(e) : 1;
    for (int32_t k = 0; k < e->use_count; k++) {
        const use *u = &s->uses.at[e->first_use + k];
        if (u->source < 0) continue;

        duty *source = &c->duties[u->source];
        bool is_buffer = s->entries.at[u->source].kind == NODE_BUFFER;
        if (is_read_at_places(s, e, e->first_use + k) || (is_write && k == WRITE_DESTINATION))
            source->is_statement = !is_buffer;

        bool is_loaded = is_buffer || source->is_statement;
        guess->cost += repeats * (is_loaded ? LOAD_COST : c->estimates[u->source].cost);
        guess->instructions += repeats * (is_loaded ? 1 : c->estimates[u->source].instructions);
    }
    if (is_write && can_write_in_place(s, e)) c->duties[older_value(s, e)].replaced_by = number;
}

static region region_of_use(const segment *s, const entry *user, int32_t number) {
    return (region){user->ndim,
                    shape_of_entry(s, user),
                    strides_of_use(s, number),
                    row_of_use(s, user, number),
                    s->offsets.at[number],
                    s->uses.at[number].dtype,
                    number};
}

// Whether elements that the entry reads are overwritten before its last use.
static bool is_overtaken(const choice *c, int32_t number) {
    const segment *s = c->segment;
    const entry *e = &s->entries.at[number];

    for (int32_t k = e->first_use; k < e->first_use + e->use_count; k++) {
        if (s->uses.at[k].source < 0) continue;

        for (int32_t write = c->duties[s->uses.at[k].source].replaced_by;
             write != NO_ENTRY && write < c->duties[number].last_use;
             write = c->duties[write].replaced_by) {
            const entry *writer = &s->entries.at[write];
            region read = region_of_use(s, e, k);
            region written = region_of_use(s, writer, writer->first_use + WRITE_DESTINATION);
            if (!assume_disjoint(c->assumed, &read, &written)) return true;
        }
    }
    return false;
}

static bool is_cheaper_stored(const choice *c, int32_t number) {
    const estimate *guess = &c->estimates[number];
    if (guess->context_count > MAX_CONTEXTS || guess->depth >= MAX_INLINED_DEPTH) return true;
    if (guess->context_count > 1 &&
        (float)(guess->context_count - 1) * guess->instructions > MOST_REPEATED_INSTRUCTIONS)
        return true;

    // An inlined join computes each of its pieces for every element.
    const entry *e = &c->segment->entries.at[number];
    if (e->kind == NODE_JOIN && e->use_count > MOST_INLINED_PIECES) return true;

    double size = result_size(e), pieces = e->kind == NODE_JOIN ? e->use_count : 0;
    if (size * (pieces * c->prices->gather - c->prices->store) > pieces * c->prices->launch)
        return true;

    double repeated = -size;
    for (int32_t i = 0; i < guess->context_count; i++) repeated += guess->contexts[i].evaluations;

    // A stored value would be loaded as often. Threads compute a single value once for many
    // elements.
    double saved = (guess->cost - LOAD_COST) / (size == 1 ? (double)ELEMENTS_PER_THREAD : 1);
    return repeated > 0 && repeated * saved > size * c->prices->store + c->prices->launch;
}

// A name for the view through which a use sees its source; 0 if it takes each element in order.
static uint32_t name_view(const segment *s, const entry *user, int32_t number) {
    const entry *source = &s->entries.at[s->uses.at[number].source];
    int64_t element_size = dtype_of(source->dtype)->size;

    layout seen;
    layout_of_use(s, user, number, &seen);
    if (!user->is_unrolled && user->kind != NODE_JOIN &&
        layout_is_contiguous(&seen, element_size) &&
        layout_size(&seen) * element_size == source->bytes)
        return 0;

    uint64_t hash = hash_bytes(seen.strides, (size_t)seen.ndim * sizeof *seen.strides);
    return (uint32_t)hash_bytes((uint64_t[]){hash, (uint64_t)seen.offset}, 2 * sizeof hash) | 1;
}

static void add_context(estimate *guess, context added) {
    for (int32_t i = 0; i < guess->context_count && i < MAX_CONTEXTS; i++)
        if (guess->contexts[i].name == added.name) return;

    if (guess->context_count < MAX_CONTEXTS) guess->contexts[guess->context_count] = added;
    if (guess->context_count <= MAX_CONTEXTS) guess->context_count++;
}

// Backwards: tells the entries that this one uses where and how often they are needed.
static void hand_down(const choice *c, int32_t number) {
    const segment *s = c->segment;
    const entry *e = &s->entries.at[number];
    const estimate *own = &c->estimates[number];
    int32_t runs_at = c->duties[number].is_statement ? number : c->duties[number].last_use;
    float repeats = e->is_unrolled ? domain_size(s, e) / result_size(e) : 1;

    for (int32_t k = e->first_use; k < e->first_use + e->use_count; k++) {
        int32_t source = s->uses.at[k].source;
        if (source < 0) continue;

        duty *used = &c->duties[source];
        if (runs_at > used->last_use) used->last_use = runs_at;
        if (used->is_statement || s->entries.at[source].kind == NODE_BUFFER) continue;

        estimate *guess = &c->estimates[source];
        uint32_t view = name_view(s, e, k);
        if (e->kind == NODE_JOIN && c->duties[number].is_statement)
            repeats = (float)row_of_use(s, e, k).length / (float)shape_of_entry(s, e)[e->detail];
        if (own->depth >= guess->depth) guess->depth = own->depth + 1;
        for (const context *each = own->contexts; each < own->contexts + own->context_count; each++)
            add_context(guess, (context){each->name + view, each->evaluations * repeats});
    }
}

static void decide(const choice *c, int32_t number) {
    const entry *e = &c->segment->entries.at[number];
    duty *own = &c->duties[number];
    if (e->kind == NODE_BUFFER) return;

    if (!own->is_statement && e->kind != NODE_INDEX)
        own->is_statement = is_cheaper_stored(c, number) || is_overtaken(c, number);
    if (own->is_statement) {
        estimate *guess = &c->estimates[number];
        guess->depth = 0;
        guess->context_count = 1;
        guess->contexts[0] = (context){
            (uint32_t)number, e->is_unrolled ? result_size(e) : domain_size(c->segment, e)};
    }
    hand_down(c, number);
}

lw_status choose_statements(const segment *s, bool on_gpu, guards *assumed, duty *duties) {
    estimate *estimates = allocate_uncleared((size_t)s->entries.count * sizeof *estimates);
    if (!estimates) return LW_ERROR_MEMORY;

    const choice c = {s, on_gpu ? &gpu_prices : &cpu_prices, assumed, duties, estimates};
    for (int32_t i = 0; i < s->entries.count; i++) look_at_entry(&c, i);
    for (int32_t i = s->entries.count - 1; i >= 0; i--) decide(&c, i);
    free(estimates);
    return LW_OK;
}
