// Which folder of saved kernels the process uses, if any, and whether it adds to that.
#ifndef LANEWISE_CORE_DRIVER_SHIPPING_H
#define LANEWISE_CORE_DRIVER_SHIPPING_H

#include <lanewise/base.h>

#include <limits.h>
#include <stdbool.h>

enum { PROCESSORS_SIZE = 128 };

typedef struct shipping {
    char folder[PATH_MAX]; // Empty for none.
    bool is_saving;
    char processors[PROCESSORS_SIZE]; // To save for; empty for the backend's default.
} shipping;

// `processors` may be NULL.
lw_status shipping_init(const char *folder, bool is_saving, const char *processors, shipping *out);

// What a call has asked for.
void shipping_choose(const shipping *chosen);

// Whether LANEWISE_SAVE_KERNELS is set. A program that loads saved kernels must have them saved
// first, so that variable goes before any call.
bool shipping_is_overridden(void);

// What that variable says, else the latest call, else LANEWISE_KERNELS.
lw_status shipping_read(shipping *out);

// Whether any of those names a folder.
bool shipping_is_in_use(void);

#endif
