// Finding and loading the files lanewise-NAME.so.
//
// They are looked for in the absolute folders of LANEWISE_PLUGIN_PATH, then in the folder
// "lanewise" beside the library. The first file of a name is the only one tried.
#ifndef LANEWISE_CORE_DRIVER_PLUGIN_H
#define LANEWISE_CORE_DRIVER_PLUGIN_H

#include <lanewise/driver.h>

#include <stdbool.h>

bool plugin_exists(const char *name);

// Calls `visit` with the name of each plugin file, in a fixed order, and stops if that fails.
lw_status plugins_visit(lw_status (*visit)(const char *name));

// Loads a plugin for good and gives its checked table. Starts no vendor library.
lw_status plugin_load(const char *name, lw_driver *out);

#endif
