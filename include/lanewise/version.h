// The version of these headers. lw_version() gives that of the library that is loaded.
#ifndef LANEWISE_VERSION_H
#define LANEWISE_VERSION_H

#include <lanewise/base.h>

#define LW_VERSION_MAJOR 0
#define LW_VERSION_MINOR 2
#define LW_VERSION_PATCH 0

// For `#if LW_VERSION_AT_LEAST(0, 2, 0)`.
#define LW_VERSION_AT_LEAST(major, minor, patch)                                                   \
    (LW_VERSION_MAJOR != (major)   ? LW_VERSION_MAJOR > (major)                                    \
     : LW_VERSION_MINOR != (minor) ? LW_VERSION_MINOR > (minor)                                    \
                                   : LW_VERSION_PATCH >= (patch))

#endif
