// From the name that a user gives, or none, to an open device: see lw_device_open.
#ifndef LANEWISE_CORE_DEVICE_SELECTION_H
#define LANEWISE_CORE_DEVICE_SELECTION_H

#include "core/device/shared_device.h"

// A failure says which devices would have worked.
lw_status select_device(const char *name, shared_device **out);

#endif
