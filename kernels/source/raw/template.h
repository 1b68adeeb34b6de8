// A program's template arguments: names that stand for dtypes and for typed constants.
#ifndef LANEWISE_KERNELS_SOURCE_RAW_TEMPLATE_H
#define LANEWISE_KERNELS_SOURCE_RAW_TEMPLATE_H

#include "core/types/declaration.h"
#include "kernels/source/snippet/tokens.h"

#include <lanewise/program.h>

// Checks the caller's template arguments, and adds the structs among them to `structs`.
lw_status templates_check(const lw_program_options *options, struct_list *structs);

// Puts them in place of their names in portable source, as macros would.
lw_status templates_substitute(const lw_program_options *options, token_lists *tokens,
                               bool *has_float64);

// Defines them for native source.
void templates_define(const lw_program_options *options, text *out);

// Defines those that are types for a signature, all on one line.
void templates_declare(const lw_program_options *options, text *out);

#endif
