// Checking what a backend hands over, so that the rest of the core can trust it.
#ifndef LANEWISE_CORE_DRIVER_TABLE_H
#define LANEWISE_CORE_DRIVER_TABLE_H

#include <lanewise/driver.h>

#include <stdbool.h>
#include <stddef.h>

enum { MAX_BACKEND_NAME_LENGTH = 31 };

// Whether the `length` characters at `name` are lower-case letters, digits, '_' and '-' only.
bool is_backend_name(const char *name, size_t length);

// Copies `given`, which may be shorter or longer than this release's table, if it is usable.
lw_status driver_table_read(const lw_driver *given, lw_driver *out);

// Fails unless the driver has the optional slot that `what` ("native streams") needs.
lw_status driver_check_slot(const lw_driver *driver, bool has_slot, const char *what);

// Turns what a slot returned into the thread's failure, if it is one. `source`, unless NULL,
// starts the message.
lw_status driver_result(const char *source, lw_status status, const lw_driver_error *error);

#endif
