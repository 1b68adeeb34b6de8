// Names that a user chooses and that end up in device source.
#ifndef LANEWISE_CORE_IDENTIFIER_H
#define LANEWISE_CORE_IDENTIFIER_H

#include <lanewise/base.h>

enum { MAX_IDENTIFIER_LENGTH = 127 };

// Fails unless every backend's compiler takes `name` as an ordinary identifier, so that what works
// on one works on all. `role` says in the message what was being named: "field".
lw_status identifier_check(const char *role, const char *name);

#endif
