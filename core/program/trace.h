// The timeline that LANEWISE_TRACE asks for.
#ifndef LANEWISE_CORE_PROGRAM_TRACE_H
#define LANEWISE_CORE_PROGRAM_TRACE_H

#include <stdbool.h>

// Whether notes on launches are wanted.
bool is_tracing(void);

#endif
