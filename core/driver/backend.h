// The backends that the process knows: the standard ones, plugins, and tables from memory.
#ifndef LANEWISE_CORE_DRIVER_BACKEND_H
#define LANEWISE_CORE_DRIVER_BACKEND_H

#include "core/driver/table.h"

typedef struct backend_name {
    char text[MAX_BACKEND_NAME_LENGTH + 1];
} backend_name;

// Reads `length` characters in any letter case. False if no backend could be called so.
bool backend_name_parse(const char *given, size_t length, backend_name *out);

// The same for a whole string, as a caller gives it.
lw_status backend_name_read(const char *given, backend_name *out);

// The table of a backend, loaded if need be, and the number of its devices, which may be zero.
// The table lives as long as the process. A failure names the backend and gives the reason.
lw_status backend_start(const char *name, bool gpus_only, const lw_driver **driver, int32_t *count);

#endif
