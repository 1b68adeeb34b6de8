// What a snippet defines at file scope.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_OUTLINE_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_OUTLINE_H

#include "core/base/hash_table.h"
#include "kernels/source/snippet/snippet.h"
#include "kernels/source/snippet/tokens.h"

// The functions that give a raw kernel its ids, each after a space.
#define RAW_ID_FUNCTIONS                                                                           \
    " lw_item_id lw_group_id lw_global_id lw_group_size lw_group_count lw_global_size lw_lane_id"

// Those that a group's threads call together, to exchange values. The folds take a function's name.
#define GROUP_FOLDS " lw_group_reduce lw_group_inclusive_scan lw_group_exclusive_scan"
#define COLLECTIVE_FUNCTIONS                                                                       \
    " lw_shuffle lw_shuffle_up lw_shuffle_down lw_shuffle_xor lw_ballot lw_warp_any lw_warp_all"   \
    " lw_group_any lw_group_all lw_group_broadcast lw_group_sum lw_group_min lw_group_max"         \
    " lw_group_inclusive_sum lw_group_exclusive_sum" GROUP_FOLDS

typedef enum definition_kind {
    DEFINED_TYPEDEF,
    DEFINED_FUNCTION,    // With its body.
    DEFINED_HOST_FILLED, // A raw program's lw_constant.
    DEFINED_OTHER,       // A prototype, a constant, an enumerator or a tag.
} definition_kind;

// What a function that stops at barriers needs, with its helpers: see guard/waits.c.
typedef struct group_needs {
    int64_t stop_count;
    int64_t frame_bytes; // For each thread.
    int64_t local_bytes;
} group_needs;

typedef struct definition {
    definition_kind kind;
    token *first; // Of its declaration.
    token *name;
    int64_t private_bytes; // Of a function's variables and its helpers', once it is guarded.
    group_needs needs;     // Likewise.

    // Those of one name are a list from the latest back, whose start the first of them holds.
    const struct definition *earlier, *latest;
} definition;

typedef struct outline {
    token_lists tokens;
    definition *definitions;
    int32_t definition_count, macro_count;
    name_table first_definitions;

    const struct_list *structs;
    name_table struct_names, field_names;

    bool computes_float64; // A guard has made doubles of integers.
    int64_t cell_bytes;    // The size of the largest value that a collective takes.

    // Why the source is not to compile, and where, if the guards have found that.
    const char *flaw;
    int32_t flaw_line;
} outline;

// Declares an empty outline that is freed at the end of its scope.
#define AUTO_OUTLINE(name, list)                                                                   \
    __attribute__((cleanup(outline_free))) outline name = {.structs = (list)}

// Expands the macros in the outline's tokens, lists the definitions that are left, and gives the
// tokens their roles and qualifiers.
lw_status outline_read(outline *in);
void outline_free(outline *in);

// The first definition of `word`, or NULL.
const definition *outline_find(const outline *in, const char *word);

// The last definition of `word` of this kind that is no later than `line`, or NULL.
const definition *outline_find_last(const outline *in, definition_kind kind, const char *word,
                                    int32_t line);

// Refuses a name that a source may not define, and a definition too many.
lw_status outline_check_name(const outline *in, const token *first, const token *name);

// The struct dtype called `word`; else LW_INFER.
lw_dtype outline_struct(const outline *in, const char *word);

// Whether any of the struct dtypes has a field called `word`.
bool outline_has_field(const outline *in, const char *word);

#endif
