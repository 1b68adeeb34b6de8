#include "core/program/trace.h"

#include <stdlib.h>

static const char *path;

__attribute__((constructor)) static void read_path(void) {
    path = getenv("LANEWISE_TRACE");
}

bool is_tracing(void) {
    return path && path[0];
}
