#include "core/driver/shipping.h"

#include "core/base/error.h"
#include "core/base/lock.h"

#include <stdio.h>
#include <stdlib.h>

STATIC_MUTEX(choice_lock);
static shipping choice;

lw_status shipping_init(const char *folder, bool is_saving, const char *processors, shipping *out) {
    out->is_saving = is_saving;
    if (snprintf(out->folder, PATH_MAX, "%s", folder) >= PATH_MAX)
        return FAIL(LW_ERROR_ARGUMENT, "the folder of saved kernels has a path of %d bytes or more",
                    PATH_MAX);

    if (!processors) processors = "";
    if (snprintf(out->processors, PROCESSORS_SIZE, "%s", processors) >= PROCESSORS_SIZE)
        return FAIL(LW_ERROR_ARGUMENT, "the list of processors has %d bytes or more",
                    PROCESSORS_SIZE);
    return LW_OK;
}

void shipping_choose(const shipping *chosen) {
    LOCK(&choice_lock);
    choice = *chosen;
}

static const char *read_variable(const char *name) {
    const char *value = secure_getenv(name);
    return value ? value : "";
}

bool shipping_is_overridden(void) {
    return *read_variable("LANEWISE_SAVE_KERNELS");
}

lw_status shipping_read(shipping *out) {
    if (shipping_is_overridden())
        return shipping_init(read_variable("LANEWISE_SAVE_KERNELS"), true,
                             read_variable("LANEWISE_PROCESSORS"), out);

    LOCK(&choice_lock);
    *out = choice;
    return *out->folder ? LW_OK
                        : shipping_init(read_variable("LANEWISE_KERNELS"), false, NULL, out);
}

bool shipping_is_in_use(void) {
    LOCK(&choice_lock);
    return shipping_is_overridden() || *choice.folder || *read_variable("LANEWISE_KERNELS");
}
