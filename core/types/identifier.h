// Names that a user chooses and that end up in device source.
#ifndef LANEWISE_CORE_TYPES_IDENTIFIER_H
#define LANEWISE_CORE_TYPES_IDENTIFIER_H

#include "core/base/hash_table.h"

#include <stdbool.h>

enum { MAX_IDENTIFIER_LENGTH = 127 };

// Fails unless every backend's compiler takes `name` as an ordinary identifier, so that what works
// on one works on all. `role` says in the message what was being named: "field".
lw_status identifier_check(const char *role, const char *name);

// Whether identifier_check would pass. Records no failure.
bool is_usable_identifier(const char *name);

// A usable identifier that is not `taken`, for field number `index`, whose `name` is none. The rule
// is in docs/snippets.md. The caller frees it.
char *identifier_for_field(const char *name, int32_t index, const name_table *taken);

#endif
